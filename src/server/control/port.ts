import type { RequestListener } from "node:http";
import type { ControlOptions } from "./options.js";

/** The app is loaded by its first request, so that an agent's first call does not wait for it. */
export function controlPort(options: ControlOptions): RequestListener {
  let handler: Promise<RequestListener> | undefined;
  const load = async (): Promise<RequestListener> => {
    const [{ controlApp }, { handlerOf }] = await Promise.all([import("./app.js"), import("../hono.js")]);
    return handlerOf(controlApp(options));
  };
  return async (request, response) => {
    handler ??= load();
    (await handler)(request, response);
  };
}
