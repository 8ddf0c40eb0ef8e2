import { Hono } from "hono";
import * as z from "zod";
import { SandboxError } from "../../core/errors.js";
import { MAX_WAIT_MS, TRACE_ID } from "../../core/limits.js";
import type { Call, TraceDocument } from "../../core/trace.js";
import type { Hold } from "../../sandbox/departures.js";
import type { LiveTrace } from "../../sandbox/live-trace.js";
import type { Sandbox } from "../../sandbox/sandbox.js";
import { pause } from "../../sandbox/waits.js";
import type { App } from "../hono.js";
import { clientGone } from "../send.js";
import { type Asking, bodyOf, checked, json, unknown } from "./exchange.js";
import { openingOf, type ProfileByName, replayRequestSchema } from "./opening.js";

const pageSchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.coerce.number().int().optional(),
});
const waitSchema = z.object({
  timeout_s: z.coerce
    .number()
    .min(0)
    .max(MAX_WAIT_MS / 1000)
    .default(MAX_WAIT_MS / 1000),
});

export function traceRoutes(sandbox: Sandbox, agentUrl: string, profileByName: ProfileByName): App {
  const { store, setup } = sandbox.options;
  const routes: App = new Hono({ strict: false });

  const idOf = ({ req }: Asking): string => req.param("id") ?? "";
  const stored = async (asking: Asking): Promise<TraceDocument> =>
    (await store.read(idOf(asking))) ?? unknown("trace", idOf(asking));
  const live = async (asking: Asking): Promise<LiveTrace> => {
    const trace = TRACE_ID.test(idOf(asking)) ? await sandbox.find({ traceId: idOf(asking) }) : undefined;
    return trace?.stored ? trace : unknown("trace", idOf(asking));
  };
  const holdOf = async (asking: Asking): Promise<Hold> => {
    const { hold } = await live(asking);
    if (!hold) throw new SandboxError("no_hold", "This trace was not opened with hold_at_call.", 409);
    return hold;
  };
  const opened = ({ head: { trace_id } }: LiveTrace): Response =>
    json({ trace_id, url: `${agentUrl}/t/${trace_id}` }, 201);
  const status = ({ head: { trace_id, closed }, calls, elapsedMs }: LiveTrace): Response =>
    json({ trace_id, closed, calls, elapsed_ms: elapsedMs, unrecorded_refusals: sandbox.refusalsOf(trace_id) });

  routes.get("/", async ({ req }) => json(await store.list(checked(pageSchema, req.query()))));
  routes.post("/", async (asking) => opened(await sandbox.open(openingOf(await bodyOf(asking), setup, profileByName))));
  routes.get("/:id", async (asking) => json(await stored(asking)));
  routes.get("/:id/status", async (asking) => status(await live(asking)));

  routes.post("/:id/replay", async (asking) => {
    const request = checked(replayRequestSchema, await bodyOf(asking));
    return opened(await sandbox.replay(await stored(asking), request));
  });

  routes.get("/:id/held", async (asking) => {
    const { timeout_s } = checked(waitSchema, asking.req.query());
    const { caught } = await holdOf(asking);
    let call: Call | undefined;
    const arrived = caught.opened.then((held) => {
      call = held;
    });
    await pause(timeout_s * 1000, clientGone(asking.env.outgoing), arrived);
    return json(call ? { held: true, seq: call.seq, tool: call.tool, arguments: call.arguments } : { held: false });
  });

  routes.post("/:id/release", async (asking) => {
    (await holdOf(asking)).release();
    return status(await live(asking));
  });

  routes.post("/:id/close", async (asking) => {
    const trace = await live(asking);
    await sandbox.close(trace);
    return status(trace);
  });
  return routes;
}
