import { createColors } from "picocolors";
import { groupBy, sum } from "../core/collections.js";
import type { ArchivedRun } from "../evidence/archive.js";
import type { AttemptDocument, AttemptStatus } from "../evidence/documents.js";
import { decidingChecks, reasonsOf } from "../views/reasons.js";
import { attemptLines, attemptName, type Sources } from "./failure.js";
import { excerpt } from "./terminal.js";

const MAX_MESSAGE_CHARS = 1000;

/** What could not be judged never shows as a pass. */
const ELEMENTS: Record<AttemptStatus, "failure" | "error" | "skipped" | undefined> = {
  PASS: undefined,
  FAIL: "failure",
  EVAL_ERROR: "error",
  BLOCKED: "error",
  REVIEW_REQUIRED: "skipped",
  NOT_RUN: "skipped",
};

/** XML 1.0 cannot hold most control characters or half a surrogate pair, even as references. */
function xml(text: string): string {
  return text
    .replace(/[^\t\n\r\u0020-\ud7ff\ue000-\ufffd\u{10000}-\u{10ffff}]/gu, "\ufffd")
    .replace(/[&<>"]/g, (char) => `&${{ "&": "amp", "<": "lt", ">": "gt", '"': "quot" }[char]};`);
}

function attributes(values: Record<string, string | number>): string {
  return Object.entries(values)
    .map(([name, value]) => `${name}="${xml(String(value))}"`)
    .join(" ");
}

function seconds(attempts: AttemptDocument[]): string {
  return (sum(attempts.map(({ cost }) => cost.duration_ms ?? 0)) / 1000).toFixed(3);
}

function totals(attempts: AttemptDocument[]): Record<string, string | number> {
  const count = (element: string): number => attempts.filter(({ status }) => ELEMENTS[status] === element).length;
  return {
    tests: attempts.length,
    failures: count("failure"),
    errors: count("error"),
    skipped: count("skipped"),
    time: seconds(attempts),
  };
}

async function testCase(attempt: AttemptDocument, repeated: boolean, sources: Sources): Promise<string> {
  const { scenario, status, repeat } = attempt;
  const name = `${attemptName(attempt)}${repeated ? ` #${repeat}` : ""}`;
  const open = `    <testcase ${attributes({ classname: scenario, name, time: seconds([attempt]) })}`;
  const element = ELEMENTS[status];
  if (!element) return `${open}/>`;
  const why = [...(status === "FAIL" ? [] : [status]), ...reasonsOf(attempt).slice(0, 1)];
  const message = excerpt(why.join(": "), MAX_MESSAGE_CHARS);
  const type = decidingChecks(attempt)[0]?.check_id ?? status;
  const body = xml((await attemptLines(attempt, sources, createColors(false))).join("\n"));
  const head = attributes(element === "skipped" ? { message } : { message, type });
  return `${open}>\n      <${element} ${head}>${body}</${element}>\n    </testcase>`;
}

/** A suite for each scenario, and a case for each attempt. */
export async function junitReport(run: ArchivedRun, sources: Sources): Promise<string> {
  const lines = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    `<testsuites ${attributes({ name: "toolquake", ...totals(run.attempts) })}>`,
  ];
  const properties = Object.entries({ run_id: run.run_id, seed: run.seed }).map(
    ([name, value]) => `<property ${attributes({ name, value })}/>`,
  );
  for (const [name, attempts] of groupBy(run.attempts, ({ scenario }) => scenario)) {
    lines.push(`  <testsuite ${attributes({ name, ...totals(attempts), timestamp: run.started_at.slice(0, 19) })}>`);
    lines.push(`    <properties>${properties.join("")}</properties>`);
    for (const attempt of attempts) lines.push(await testCase(attempt, run.pass_k !== null, sources));
    lines.push("  </testsuite>");
  }
  return `${lines.join("\n")}\n</testsuites>\n`;
}
