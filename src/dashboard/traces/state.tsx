import type { VNode } from "preact";
import type { StateView } from "../../server/control/queries/state.js";
import { StateChanges } from "../../views/changes.js";
import { counted } from "../../views/figures.js";
import { useKept } from "../../views/kept.js";
import { Pending, useView } from "../shell/live.js";

function Difference({ id }: { id: string }): VNode {
  const { data, error } = useView<StateView>("state", { id });
  if (!data) return <Pending error={error} />;
  const { changes, total, unseen_writes } = data;
  return (
    <div class="call-details">
      {total > 0 ? <StateChanges changes={changes} total={total} /> : <p>The sandbox's state is as it began.</p>}
      {unseen_writes > 0 && (
        <p class="muted">
          {counted(unseen_writes, "write")} took effect and left no mark here. A real service keeps its own data.
        </p>
      )}
    </div>
  );
}

/** It takes every call to work this out, so it is read only while it is open. */
export function StateDifference({ id }: { id: string }): VNode {
  const [open, setOpen] = useKept("state", false);
  return (
    <details class="card state" open={open} onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
      <summary>How the state changed, from start to end</summary>
      {open && <Difference id={id} />}
    </details>
  );
}
