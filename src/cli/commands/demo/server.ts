import { Hono } from "hono";
import * as z from "zod";
import { messageOf } from "../../../core/errors.js";
import { describeIssues } from "../../../core/issues.js";
import { readBody, readJson } from "../../../server/body.js";
import { type App, handlerOf } from "../../../server/hono.js";
import { listen } from "../../../server/listen.js";
import { demoAgent } from "../../options/agent.js";
import type { Io } from "../../output/print.js";
import { stopSignal } from "../../serving.js";

export interface DemoServerOptions {
  host: string;
  port: number;
  json?: boolean;
}

const requestSchema = z.object({
  input: z.string(),
  session_id: z.string(),
  trace_id: z.string().default(""),
  sandbox_url: z.url({ protocol: /^https?$/ }),
  now: z.string().default(() => new Date().toISOString()),
  timezone: z.string().default("UTC"),
  history: z.array(z.object({ role: z.enum(["user", "assistant"]), content: z.string() })).default([]),
});

/** A reference agent behind a URL, on any path, until a signal comes. */
export async function serveDemoAgent(io: Io, name: string, { host, port, json }: DemoServerOptions): Promise<void> {
  const agent = await demoAgent(name);
  const app: App = new Hono();
  app.get("/healthz", (context) => context.json({ status: "ok" }));
  app.post("*", async (context) => {
    const { arguments: sent } = readJson(await readBody(context.env.incoming));
    const { data, error } = requestSchema.safeParse(sent, { reportInput: true });
    if (error) return context.json({ errors: describeIssues(error.issues) }, 400);
    return context.json(await agent(data, { signal: context.req.raw.signal }));
  });
  app.onError((error, context) => context.text(messageOf(error), 500));

  const stopped = stopSignal(io);
  const { url, close } = await listen(handlerOf(app), { host, port, allowHosts: [], flagPrefix: "--" });
  const greeting = `The ${name} agent is listening. Try: toolquake run scenarios --agent ${url}`;
  io.stdout.write(`${json ? JSON.stringify({ url }) : greeting}\n`);
  await stopped;
  await close();
  io.exit();
}
