import type { VNode } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { CheckResult } from "../../evidence/documents.js";
import type { Review } from "../../statistics/calibration/reviews.js";
import { Kept, useKept } from "../../views/kept.js";
import { Badge } from "../../views/status.js";
import { post } from "../shell/api.js";
import { keptForTab } from "../shell/history.js";
import { Problem, submitted, useAction } from "../shell/live.js";
import { Button, When } from "../shell/parts.js";

interface VerdictProps {
  attemptId: string;
  check: CheckResult;
  reviews: Review[];
  onSaved?(review: Review): void;
}

type Draft = Partial<Pick<Review, "status" | "reason">>;

function Given({ status, reason, reviewed_at }: Review): VNode {
  return (
    <>
      <Badge status={status} /> {reason}{" "}
      <small>
        <When time={reviewed_at} />
      </small>
    </>
  );
}

interface FormProps {
  draft: Draft;
  onEdit(draft: Draft): void;
  onSave(): Promise<void>;
  onCancel?(): void;
}

function Form({ draft, onEdit, onSave, onCancel }: FormProps): VNode {
  const { error, act } = useAction();
  return (
    <form class="review" onSubmit={submitted(() => act(onSave))}>
      <fieldset class="field">
        <legend>Your verdict</legend>
        {(["PASS", "FAIL"] as const).map((status) => (
          <label key={status} class="button">
            <input
              type="radio"
              name="status"
              required
              checked={draft.status === status}
              onChange={() => onEdit({ ...draft, status })}
            />{" "}
            {status === "PASS" ? "Pass" : "Fail"}
          </label>
        ))}
      </fieldset>
      <label class="field wide">
        <span>Reason</span>
        <input
          name="reason"
          required
          autocomplete="off"
          value={draft.reason ?? ""}
          onInput={({ currentTarget }) => onEdit({ ...draft, reason: currentTarget.value })}
        />
      </label>
      <button type="submit" class="primary">
        Save
      </button>
      {onCancel && <Button onClick={onCancel}>Cancel</Button>}
      <Problem error={error} />
    </form>
  );
}

function GivenOrForm({ attemptId, check, reviews, onSaved }: VerdictProps): VNode {
  const { check_id, expected } = check;
  const own = reviews.filter((given) => given.check_id === check_id);
  const review = own.find((given) => given.expected === expected && !given.outdated);
  const doubtful = check.status === "INCONCLUSIVE" && !check.advisory;
  const [draft, setDraft] = useKept<Draft | undefined>(JSON.stringify([attemptId, check_id, expected]), undefined);
  const writing = doubtful && (!review || draft !== undefined);

  // Change and Cancel each go away when pressed, and the focus must not go with them.
  const [box, pressed] = [useRef<HTMLDivElement>(null), useRef(false)];
  const press = (next?: Draft) => () => {
    pressed.current = true;
    setDraft(next);
  };
  useLayoutEffect(() => {
    if (pressed.current) box.current?.querySelector<HTMLElement>(":checked, button")?.focus({ preventScroll: true });
    pressed.current = false;
  });

  const save = async (): Promise<void> => {
    const saved = await post<Review>("api/reviews", { attempt_id: attemptId, check_id, expected, ...draft });
    setDraft(undefined);
    onSaved?.(saved);
  };
  const outdated = review ? [] : own.filter((given) => given.outdated);
  return (
    <div ref={box}>
      {outdated.map((given) => (
        <p key={given.expected} class="reviewed">
          <b>Reviewed before the scenario changed, so it no longer counts</b> <Given {...given} />
          {given.expected !== expected && <small> · expected then: {given.expected}</small>}
        </p>
      ))}
      {writing && <Form draft={draft ?? {}} onEdit={setDraft} onSave={save} onCancel={review && press()} />}
      {review && !writing && (
        <p class="reviewed">
          <b>Reviewed</b> <Given {...review} />{" "}
          {doubtful && <Button onClick={press({ status: review.status, reason: review.reason })}>Change</Button>}
        </p>
      )}
    </div>
  );
}

/** A person's verdict under the machine's, or the form for one. What is half written follows the check from page to page. */
export function Verdict(props: VerdictProps): VNode {
  return (
    <Kept.Provider value={keptForTab()}>
      <GivenOrForm {...props} />
    </Kept.Provider>
  );
}
