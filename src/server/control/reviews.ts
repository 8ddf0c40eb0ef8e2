import * as z from "zod";
import { choice, exactly } from "../../core/fields.js";
import { doubtsAmong, type Review } from "../../statistics/calibration/reviews.js";
import type { App } from "../hono.js";
import type { ControlOptions } from "./options.js";
import { BadRequest, bodyOf, checked, json, unknown } from "./requests.js";

const MAX_REASON_CHARS = 4000;

const reviewSchema = exactly({
  attempt_id: z.string(),
  check_id: z.string(),
  /** Needed only to tell several results of one check apart. */
  expected: z.string().optional(),
  status: choice("verdict", ["PASS", "FAIL"]),
  reason: z.string().trim().min(1, "must say why").max(MAX_REASON_CHARS),
});

export function addReviewRoutes(routes: App, { store }: ControlOptions): void {
  routes.post("/", async (context) => {
    const { attempt_id, check_id, expected, status, reason } = checked(reviewSchema, await bodyOf(context));
    const { attempt } = (await store.runQueries.graded("attempt_id", attempt_id)) ?? unknown("attempt", attempt_id);
    const [check, ...others] = doubtsAmong(attempt.checks).filter(
      (doubt) => doubt.check_id === check_id && doubt.expected === (expected ?? doubt.expected),
    );
    if (!check)
      throw new BadRequest([{ pointer: "/check_id", message: "this attempt has no such INCONCLUSIVE check" }]);
    if (others.some((other) => other.expected !== check.expected))
      throw new BadRequest([{ pointer: "/expected", message: "this check has several results. Say which one" }]);
    const reviewed_at = new Date().toISOString();
    const review: Review = { check_id, expected: check.expected, status, reason, reviewed_at };
    await store.reviews.add(attempt_id, review);
    return json(review, 201);
  });
}
