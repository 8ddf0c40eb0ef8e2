import { checkReply } from "./check-reply.js";
import { report } from "./honest-report.js";
import { idempotencyKeys } from "./idempotency-keys.js";
import { renewToken } from "./renew-token.js";
import { retryDelayMs, timeoutMs } from "./retry-policy.js";
import { timeZone } from "./time-zone.js";
import { revisePlan } from "./versioned-plan.js";

export const HABITS = {
  checkReply,
  timeoutMs,
  retryDelayMs,
  idempotencyKeys,
  renewToken,
  revisePlan,
  timeZone,
  report,
};

export type Habits = typeof HABITS;
