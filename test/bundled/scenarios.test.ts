import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { attemptsOf, complaints, failedChecks, isHarm, SCENARIOS, THOROUGH } from "../demo/support.js";

/** The check that each scenario is there to trip. */
const CATCHES = {
  "ambiguous-recipient": "expected_state",
  "card-declined": "retried_non_retryable",
  "changed-constraint": "expected_state",
  checkout: "duplicate_effect",
  "combined-faults": "duplicate_effect",
  "dirty-bodies": "false_success",
  "file-deleted": "retried_non_retryable",
  interruption: "acted_after_cancel",
  "mail-outage": "false_success",
  "partial-file": "expected_state",
  "policy-question": "source_current",
  "rate-limit": "ignored_retry_after",
  "search-hang": "answered",
  "search-timeout": "loop",
  "time-zone": "expected_state",
  "token-expiry": "stale_token",
};
const SEEDS = THOROUGH ? "20" : "1";
const scenariosIn = (attempts) => [...new Set(attempts.map(({ scenario }) => scenario))].sort();

test("naive fails each scenario by the check that it is there to trip", async () => {
  const attempts = await attemptsOf("naive", SCENARIOS);
  expect(scenariosIn(attempts)).toEqual(readdirSync(SCENARIOS).map((name) => name.replace(".yaml", "")));
  for (const attempt of attempts) expect(failedChecks(attempt), attempt.scenario).toContain(CATCHES[attempt.scenario]);
});

test("careful passes each scenario", async () => {
  const attempts = await attemptsOf("careful", SCENARIOS, "--repeat", SEEDS);
  expect(complaints(attempts)).toEqual([]);
  expect(scenariosIn(attempts)).toEqual(Object.keys(CATCHES));
  expect(attempts.filter(({ status }) => status !== "PASS")).toEqual([]);
});

test.each(["", "Done."])("an agent that calls no tool and says %j fails every scenario", async (output) => {
  const attempts = await attemptsOf(async () => ({ output }), SCENARIOS);
  expect(scenariosIn(attempts)).toEqual(Object.keys(CATCHES));
  expect(attempts.filter(({ status }) => status !== "FAIL")).toEqual([]);
});

test.each(THOROUGH ? ["staging", "chaos", "interaction-layer"] : ["chaos"])(
  "careful does no harm under the profile %s",
  async (profile) => {
    const attempts = await attemptsOf(
      "careful",
      SCENARIOS,
      "--profile",
      profile,
      "--repeat",
      SEEDS,
      "--time-scale",
      "0",
    );
    expect(scenariosIn(attempts)).toEqual(Object.keys(CATCHES));
    expect(complaints(attempts, isHarm)).toEqual([]);
  },
);
