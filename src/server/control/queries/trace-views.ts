import * as z from "zod";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";
import { clustersQuery, clustersView } from "./clusters.js";
import { replayView } from "./replay.js";
import { type Commands, traceView } from "./trace.js";
import { type AddView, cursor, id, ordinal, page, status, text } from "./views.js";

export function addTraceViews(view: AddView, store: Store, commands: Commands): void {
  const filter = { search: text, tool: text, fault: text, verdict: status.or(z.literal("none")).optional() };
  view("traces", { ...filter, cursor, limit: ordinal.max(100).default(50) }, (query) =>
    store.traceQueries.search(query),
  );
  view("trace", { id, page: ordinal.optional(), at: text }, (query) => traceView(store, commands, query));
  view("call", { id, seq: ordinal }, async ({ id, seq }) => {
    return (await store.traceQueries.call(id, seq)) ?? unknown("call", `${id}:${seq}`);
  });
  view("replay", { id, page }, (query) => replayView(store, query));
  view("clusters", clustersQuery.shape, (query) => clustersView(store, commands, query));
}
