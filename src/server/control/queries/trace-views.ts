import * as z from "zod";
import { SandboxError, UserError } from "../../../core/errors.js";
import { choice } from "../../../core/fields.js";
import { TRACE_ORIGINS } from "../../../store/failure-candidates.js";
import { unknown } from "../requests.js";
import { replayView } from "./replay.js";
import { stateView } from "./state.js";
import { traceView } from "./trace.js";
import { type AddView, cursor, id, ordinal, statusOr, text } from "./views.js";

export function addTraceViews(view: AddView): void {
  const filter = { search: text, tool: text, fault: text, verdict: statusOr("none") };
  view("traces", { ...filter, cursor, limit: ordinal.max(100).default(50) }, (store, query) =>
    store.traceQueries.search(query),
  );
  view("trace", { id, page: ordinal.optional(), at: text, latest: z.stringbool().optional() }, traceView);
  view("state", { id }, (store, { id }) => stateView(store, id));
  view("scenario", { id, input: text }, (_, query, commands) =>
    commands.scenario(query).catch((error) => {
      throw error instanceof UserError ? new SandboxError("cannot_export", error.message, 422) : error;
    }),
  );
  view("call", { id, seq: ordinal }, async (store, { id, seq }) => {
    return (await store.traceQueries.call(id, seq)) ?? unknown("call", `${id}:${seq}`);
  });
  view("replay", { id, page: ordinal.optional() }, replayView);
  view("clusters", { origin: choice("origin", TRACE_ORIGINS).optional() }, (_, { origin }, commands) =>
    commands.clusters(origin),
  );
}
