import * as z from "zod";
import { SandboxError } from "../../core/errors.js";
import { exactly, jsonObject } from "../../core/fields.js";
import { MAX_WAIT_S, TRACE_ID } from "../../core/limits.js";
import type { LiveTrace } from "../../sandbox/live-trace.js";
import { readWithinMemory } from "../../sandbox/memory.js";
import type { Hold } from "../../sandbox/reply-schedule.js";
import { pause } from "../../sandbox/waits.js";
import type { App } from "../hono.js";
import { clientGone } from "../send.js";
import { openingOf, replayRequestSchema } from "./opening.js";
import type { ControlOptions } from "./options.js";
import { bodyOf, checked, json, type RequestContext, unknown } from "./requests.js";
import { traceResponse } from "./trace-response.js";

const HOLD_POLL_MS = 100;

const pageSchema = z.object({
  limit: z.coerce.number().int().min(1).max(1000).default(50),
  cursor: z.coerce.number().int().optional(),
});
const waitSchema = z.object({ timeout_s: z.coerce.number().min(0).max(MAX_WAIT_S).default(MAX_WAIT_S) });

const wordsSchema = exactly({ input: z.string().optional(), answer: z.string().optional() });

const closingSchema = z.object({
  state: jsonObject.optional(),
  same_state_as: z.array(exactly({ tool: z.string(), arguments: jsonObject })).optional(),
});

export function addTraceRoutes(
  routes: App,
  { sandbox, agentUrl, profileByName, local, verdictOf }: ControlOptions,
): void {
  const { setup } = sandbox.options;
  const store = sandbox.options.store.traces;

  const idOf = ({ req }: RequestContext): string => req.param("id") ?? "";
  const live = async (context: RequestContext): Promise<LiveTrace> => {
    const trace = TRACE_ID.test(idOf(context)) ? await sandbox.current(idOf(context)) : undefined;
    return trace ?? unknown("trace", idOf(context));
  };
  const holdOf = ({ engine: { hold } }: LiveTrace): Hold => {
    if (!hold) throw new SandboxError("no_hold", "This trace was not opened with hold_at_call.", 409);
    return hold;
  };
  const opened = (trace: LiveTrace): Response => {
    const { trace_id } = trace.head;
    const url = `${agentUrl}/t/${trace_id}`;
    return json({ trace_id, url, ...(sandbox.servesModel(trace) && { model_url: `${url}/model` }) }, 201);
  };
  const status = ({ head: { trace_id, closed }, engine: { calls, elapsedMs } }: LiveTrace): Response =>
    json({ trace_id, closed, calls, elapsed_ms: elapsedMs, unrecorded_refusals: sandbox.refusalsOf(trace_id) });

  routes.get("/", async ({ req }) => json(await store.list(checked(pageSchema, req.query()))));
  routes.post("/", async (context) =>
    opened(await sandbox.open(openingOf(await bodyOf(context), setup, profileByName, local))),
  );
  routes.get("/:id", (context) => traceResponse(store, idOf(context)));
  routes.get("/:id/status", async (context) => status(await live(context)));

  routes.post("/:id/replay", async (context) => {
    const request = checked(replayRequestSchema, await bodyOf(context));
    const recorded = (await sandbox.replayable(idOf(context))) ?? unknown("trace", idOf(context));
    return opened(await sandbox.replay(recorded, request));
  });

  routes.post("/:id/verdict", async (context) => {
    const words = checked(wordsSchema, await bodyOf(context));
    const trace = (await readWithinMemory(store, idOf(context))) ?? unknown("trace", idOf(context));
    return json(await verdictOf(trace, words));
  });

  routes.get("/:id/held", async (context) => {
    const { timeout_s } = checked(waitSchema, context.req.query());
    const [untilMs, gone] = [Date.now() + timeout_s * 1000, clientGone(context.env.outgoing)];
    let hold = holdOf(await live(context));
    // The call may come to another replica.
    while (hold.active && !hold.call && !gone.aborted && Date.now() < untilMs) {
      await pause(Math.min(HOLD_POLL_MS, untilMs - Date.now()), gone, hold.caught.opened);
      if (hold.active && !hold.call && !gone.aborted) hold = holdOf(await live(context));
    }
    const { call } = hold;
    return json(call ? { held: true, seq: call.seq, tool: call.tool, arguments: call.arguments } : { held: false });
  });

  routes.post("/:id/release", async (context) => {
    const trace = await live(context);
    holdOf(trace);
    await sandbox.release(trace);
    return status(trace);
  });

  routes.post("/:id/close", async (context) => {
    const trace = await live(context);
    return status(await sandbox.close(trace, checked(closingSchema, await bodyOf(context))));
  });
}
