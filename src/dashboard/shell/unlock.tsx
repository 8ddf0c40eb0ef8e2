import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { unlock } from "./api.js";
import { Problem, submitted, useAction } from "./live.js";

export function Unlock({ onUnlocked }: { onUnlocked(): void }): VNode {
  const { error, act } = useAction();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  return (
    <form
      class="card unlock"
      onSubmit={submitted(({ token = "" }) => act(() => unlock(token.trim()).then(onUnlocked)))}
    >
      <h1>This sandbox asks for its token</h1>
      <p class="muted">
        It is the value of <code>TOOLQUAKE_TOKEN</code> where the sandbox runs. It is kept until you close this tab.
      </p>
      <label class="field">
        <span>Token</span>
        <input ref={field} name="token" type="password" autocomplete="off" required />
      </label>
      <Problem error={error} />
      <button type="submit" class="primary">
        Open the dashboard
      </button>
    </form>
  );
}
