import type { RequestListener } from "node:http";
import { getRequestListener, type HttpBindings } from "@hono/node-server";
import type { Hono } from "hono";

export type App = Hono<{ Bindings: HttpBindings }>;

export function handlerOf(app: App): RequestListener {
  return getRequestListener(app.fetch, { overrideGlobalObjects: false });
}
