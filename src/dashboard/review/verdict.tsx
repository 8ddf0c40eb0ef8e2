import type { VNode } from "preact";
import { useState } from "preact/hooks";
import type { CheckResult } from "../../evidence/documents.js";
import type { Review } from "../../statistics/calibration/reviews.js";
import { Badge } from "../../views/status.js";
import { post } from "../shell/api.js";
import { Problem, submitted, useAction } from "../shell/live.js";
import { Button, When } from "../shell/parts.js";

interface VerdictProps {
  attemptId: string;
  check: CheckResult;
  reviews: Review[];
  onSaved?(review: Review): void;
}

/** A person's verdict under the machine's, or the form for one. */
export function Verdict({ attemptId, check, reviews, onSaved }: VerdictProps): VNode | null {
  const { check_id, expected } = check;
  const review = reviews.find((given) => given.check_id === check_id && given.expected === expected);
  const doubtful = check.status === "INCONCLUSIVE" && !check.advisory;
  const [changing, setChanging] = useState(false);
  const { error, act } = useAction();
  const save = submitted(({ status, reason }) =>
    act(async () => {
      const saved = await post<Review>("api/reviews", { attempt_id: attemptId, check_id, expected, status, reason });
      setChanging(false);
      onSaved?.(saved);
    }),
  );

  if (review && !changing) {
    return (
      <p class="reviewed">
        <b>Reviewed</b> <Badge status={review.status} /> {review.reason}{" "}
        <small>
          <When time={review.reviewed_at} />
        </small>{" "}
        {doubtful && <Button onClick={() => setChanging(true)}>Change</Button>}
      </p>
    );
  }
  if (!doubtful) return null;
  return (
    <form class="review" onSubmit={save}>
      <fieldset class="field">
        <legend>Your verdict</legend>
        {["Pass", "Fail"].map((word) => (
          <label key={word} class="button">
            <input type="radio" name="status" value={word.toUpperCase()} required /> {word}
          </label>
        ))}
      </fieldset>
      <label class="field wide">
        <span>Reason</span>
        <input name="reason" required autocomplete="off" />
      </label>
      <button type="submit" class="primary">
        Save
      </button>
      <Problem error={error} />
    </form>
  );
}
