import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { paysOnce, VAGUE } from "../dashboard/support.js";
import { agentAt, CHECKOUT, project } from "../runner/support.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, savedBy, shows, visit } from "./support.js";

async function queueOf(attempts, answer = paysOnce) {
  const here = project(VAGUE);
  const [sandbox, agent] = [await serve({ cwd: here.cwd }), await agentAt(answer)];
  const add = async (count) => (await here.run("--agent", agent.url, "--repeat", String(count))).json();
  const run = await add(attempts);
  return { ...here, ...(await visit(`${sandbox.controlUrl}/#/review`)), sandbox, add, run };
}

async function write(form, verdict, reason) {
  await form.getByLabel(verdict, { exact: true }).check();
  await form.getByLabel("Reason").fill(reason);
}

test("a half-written review outlives a growing queue and a look at its evidence, and Save stays in place", async () => {
  const { page, add, run } = await queueOf(1);
  const item = page.locator("article", { hasText: run.run_id.slice(0, 8) });
  await write(item, "Fail", "It is far too");
  await add(12);
  await page.locator("article").nth(10).waitFor();
  await page.keyboard.type(" wordy");
  await click(item, "link", "Open the trace");
  await shows(page, "Replay it in a terminal");
  await page.goBack();
  expect(await item.getByLabel("Reason").inputValue()).toBe("It is far too wordy");
  expect(await item.getByLabel("Fail").isChecked()).toBe(true);

  const middle = page.locator("article").nth(5);
  await write(middle, "Pass", "Fine.");
  const place = await page.evaluate("scrollY");
  await click(middle, "button", "Save");
  await shows(page, /^Saved: budget/);
  expect(await page.evaluate("scrollY")).toBeGreaterThan(place - 400);
  expect(place).toBeGreaterThan(800);
  await click(item, "button", "Save");
  await item.waitFor({ state: "detached" });
});

test("Change can be cancelled, a refusal is a sentence, and a review is no label of a changed expectation", async () => {
  const { page, errors, tq, cwd, run } = await queueOf(1);
  await write(page, "Fail", " ");
  await click(page, "button", "Save");
  await shows(page, /^The reason must say why\.$/);
  await write(page, "Fail", "Too wordy.");
  await click(page, "button", "Save");
  await shows(page, "Nothing waits for review");
  await click(page, "link", "Reviewed");
  await click(page, "button", "Change");
  expect(await page.getByLabel("Reason").inputValue()).toBe("Too wordy.");
  await write(page, "Pass", "On second thoughts");
  await click(page, "button", "Cancel");
  expect(await page.locator(".reviewed").innerText()).toMatch(/FAIL Too wordy/);

  const labels = async () => JSON.parse(await savedBy(page, "Export labels for calibrate")).cases;
  await tq("grade", run.run_id, "--scenarios", "s.yaml");
  expect(await labels()).toMatchObject([{ expected: { budget: "FAIL" } }]);
  writeFileSync(join(cwd, "s.yaml"), JSON.stringify({ ...CHECKOUT, ...VAGUE, budget: { tokens: 9000 } }));
  await tq("grade", run.run_id, "--scenarios", "s.yaml");
  await click(page, "link", "Waiting");
  await shows(page, "Reviewed before the scenario changed");
  await click(page, "button", "Export labels for calibrate");
  await shows(page, "No check has been settled");
  await expectAccessible(page);
  await write(page, "Pass", "Well within it.");
  await click(page, "button", "Save");
  await shows(page, "Nothing waits for review");
  expect(await labels()).toMatchObject([
    {
      expected: { budget: "PASS" },
      note: "budget: Well within it.",
      attempt: { scenario: { budget: { tokens: 9000 } } },
    },
  ]);
  expect(errors.splice(0)).toEqual([expect.stringContaining("422"), expect.stringContaining("404")]);
});

test("labels too many for one file come in parts, all of which calibrate reads", async () => {
  const state = { notes: "x".repeat(3_500_000) };
  const { page, tq, cwd, run, sandbox } = await queueOf(11, async (request, response) => {
    response.end(JSON.stringify({ output: await paysOnce(request), state }));
  });
  for (const { attempt_id } of run.attempts)
    await sandbox.control("/api/reviews", { attempt_id, check_id: "budget", status: "PASS", reason: "Fine." });
  writeFileSync(join(cwd, "1.json"), await savedBy(page, "Export labels for calibrate"));
  await shows(page, "There are more labels than one file can hold.");
  writeFileSync(join(cwd, "2.json"), await savedBy(page, "Export part 2 of the labels"));
  await shows(page, "Export labels for calibrate");
  expect((await tq("calibrate", "1.json", "2.json", "--json")).json().cases).toBe(11);
});
