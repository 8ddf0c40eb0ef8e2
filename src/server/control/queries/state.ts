import { changesBetween } from "../../../core/engine/diff.js";
import { State } from "../../../core/engine/state.js";
import { startingState } from "../../../core/engine/world.js";
import type { Store } from "../../../store/store.js";
import { unknown } from "../requests.js";

export type StateView = Awaited<ReturnType<typeof stateView>>;

const MAX_CHANGES = 100;

/** How the state at the end of a trace differs from that at its start. */
export async function stateView(store: Store, id: string) {
  const { setup, closing } = (await store.traces.head(id))?.head ?? unknown("trace", id);
  const start = startingState(setup);
  const state = new State(start);
  let unseenWrites = 0;
  for await (const { changes, took_effect } of store.traces.calls(id)) {
    for (const change of changes) state.apply(change);
    if (took_effect && changes.length === 0) unseenWrites++;
  }
  const changes = changesBetween(start, { ...state.data, ...closing?.state });
  return {
    changes: changes.slice(0, MAX_CHANGES),
    total: changes.length,
    /** Those that left no mark on the state, as a real service's do where nothing reads its data. */
    unseen_writes: closing?.state ? 0 : unseenWrites,
  };
}
