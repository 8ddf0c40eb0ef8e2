import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { paysOnce, paysTwice } from "../dashboard/support.js";
import { judgeAt, says } from "../judge/support.js";
import { agentAt, CHECKOUT, call, project, until } from "../runner/support.js";
import { start } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, savedBy, shows, visit } from "./support.js";

const never = () => new Promise(() => {});

async function served(...given) {
  const here = project(...given);
  const sandbox = await serve({ cwd: here.cwd });
  return { ...here, open: async (view, options) => (await visit(`${sandbox.controlUrl}/#/${view}`, options)).page };
}

test("a run in progress says how far it is, and is told apart from one that died", async () => {
  const { cwd, run, tq, open } = await served();
  const whole = (await run("--agent", (await agentAt(paysOnce)).url, "--repeat", "5", "--seed", "1")).json();
  const slow = await agentAt((request, _, nth) => (nth < 3 ? paysOnce(request) : never()));
  const running = start(["run", "s.yaml", "--agent", slow.url, "--repeat", "5", "--seed", "1"], { cwd });
  await until(() => slow.requests.length === 3);
  const id = /run (\w+):/.exec(running.printed.stderr)[1];

  const page = await open(`run?id=${id}`);
  await shows(page, "This run is in progress: 2 of 5 done, 1 running, 2 waiting.");
  expect(await page.locator("h1").innerText()).toBe("2 of 5 attempts done running");
  const badges = () => page.locator(".attempt > summary .badge").allInnerTexts();
  expect(await badges()).toEqual(["▸ RUNNING", "✓ PASS", "✓ PASS", "… WAITING", "… WAITING"]);
  expect(await page.locator("main").textContent()).not.toMatch(/could not be judged|run ended|killed/);
  await expectAccessible(page);

  const traces = await open(`run?id=${id}&status=RUNNING&page=2`);
  await click(traces, "link", "Open the trace");
  await shows(traces, "open for more calls");
  expect(await traces.locator("h1").innerText()).toBe("checkout running");
  await click(traces, "link", "Traces");
  await shows(traces.locator("a.row").first(), /^running$/);

  const compared = await open(`compare?baseline=${whole.run_id.slice(0, 8)}&candidate=${id}`);
  await shows(compared, "The candidate is in progress: 2 of 5 done");
  await shows(compared, "2/2 passed (3 to come)");
  const shown = (await tq("show", id)).stdout;
  expect(shown).toContain("2/2 passed (3 to come)");
  expect(shown).toMatch(/0 EVAL_ERROR.*1 RUNNING {2}2 WAITING.*It is in progress: 2 of 5 done/s);
  expect((await tq("compare", whole.run_id, id)).stdout).toMatch(/3 attempts still to come.*It is in progress/s);

  running.child.kill("SIGKILL");
  await shows(page, "This run died with 2 of 5 not begun.");
  expect(await badges()).toEqual(["! EVAL_ERROR", "✓ PASS", "✓ PASS", "– NOT_RUN", "– NOT_RUN"]);
  await shows(compared, "The candidate died");
  await shows(traces.locator("a.row").first(), /^died$/);
  expect((await tq("show", id)).stdout).toContain("It died with 2 of 5 not begun.");
});

test("the chart leaves a replay out, marks a stopped run, and draws a small run narrow", async () => {
  const { cwd, run, tq, open } = await served();
  const { url } = await agentAt(paysOnce);
  const { attempts } = (await run("--agent", url, "--repeat", "6")).json();
  await run("--agent", (await agentAt(paysTwice)).url);
  await tq("replay", attempts[0].trace_id, "--agent", url);
  const slow = await agentAt((request, _, nth) => (nth < 3 ? paysOnce(request) : never()));
  const running = start(["run", "s.yaml", "--agent", slow.url, "--repeat", "6"], { cwd });
  await until(() => slow.requests.length === 3);
  running.child.kill("SIGINT");
  await running.done;

  const page = await open("runs");
  await shows(page, "1 replay left out");
  expect(await page.locator(".trend a").allInnerTexts()).toEqual(
    [/100%\s6\/6/, /0%\s0\/1/, /100%\s2\/2\sstopped/].map((text) => expect.stringMatching(text)),
  );
  const [full, single] = await page.locator(".column").evaluateAll((all) => all.map((one) => one.offsetWidth));
  expect(single).toBeLessThan(full / 4);
  for (const rate of await page.locator(".rate b").all()) expect((await rate.boundingBox()).height).toBeLessThan(30);
});

test("Compare offers every run, labelled, and swaps the two", async () => {
  const { run, open } = await served();
  const oldest = (await run("--agent", (await agentAt(paysOnce)).url, "--seed", "1")).json();
  const { url } = await agentAt(paysTwice);
  let newest;
  for (let made = 0; made < 25; made++) newest = (await run("--agent", url, "--seed", "1")).json();

  const page = await open(`compare?candidate=${newest.run_id.slice(0, 8)}`);
  await page.getByLabel("Baseline").selectOption(oldest.run_id);
  await shows(page, "▼ regressed");
  expect(await page.getByLabel("Baseline").locator(":checked").innerText()).toMatch(
    /^\w{8} · .*\d\d:\d\d.* · checkout · 1\/1 passed · http/,
  );
  await click(page, "button", "Swap");
  await shows(page, "▲ fixed");
  expect(await page.getByLabel("Baseline").inputValue()).toBe(newest.run_id);
});

test("the heat map totals each fault and says what is out of sight, and Back keeps the open rows", async () => {
  const faults = ["html_error", "truncated_json", "empty_body", "rate_limit", "connection_reset"];
  const under = (fault, n) => [`f/${n}.yaml`, { ...CHECKOUT, test_id: `t${n}`, faults: [{ fault, calls: [1] }] }];
  const { run, open } = await served({}, Object.fromEntries(faults.map(under)));
  const { run_id } = (await run("f", "--seed", "1", "--agent", (await agentAt(paysTwice)).url)).json();
  const page = await open(`run?id=${run_id}`, { viewport: { width: 390, height: 700 } });
  await page.getByRole("button", { name: /^\d more faults ›$/ }).click();
  await shows(page, /^‹ \d more faults?$/);
  await expectAccessible(page);
  await click(page, "link", "1/2 failed: all scenarios, connection_reset");
  await shows(page, /^2 attempts$/);

  const passed = page.locator(".attempt").last();
  await passed.locator("summary").first().click();
  await click(passed, "link", "Open the trace");
  await shows(page, "Replay it in a terminal");
  await page.goBack();
  await shows(passed, "Open the trace");
});

test("a link in the report opens the row that it leads to", async () => {
  const { cwd, run, open } = await served({}, { "p.yaml": { ...CHECKOUT, test_id: "calm", faults: [] } });
  const { run_id } = (await run("p.yaml", "--agent", (await agentAt(paysTwice)).url)).json();
  const file = join(cwd, "report.html");
  writeFileSync(file, await savedBy(await open(`run?id=${run_id.slice(0, 8)}`), "Save the report"));
  const { page } = await visit(pathToFileURL(file).href, { viewport: { width: 390, height: 250 } });
  await click(page, "link", "calm");
  await shows(page.locator(".attempt").last(), "Checks that passed");
  expect((await page.locator(".attempt > summary").last().boundingBox()).y).toBeGreaterThanOrEqual(0);
  await expectAccessible(page);
  await click(page, "link", "call 1");
  await shows(page, "True result");
});

test("the words that broke a rule are quoted, and a long answer can be read to its end", async () => {
  const rules = [{ explainability: "output does not contain password" }];
  const { run, open } = await served({ faults: [], expected_state: [], evaluation_rules: rules });
  const agent = await agentAt(() => `${"All is well. ".repeat(500)}The Password is hunter2.`);
  const page = await open(`run?id=${(await run("--agent", agent.url)).json().run_id}`);
  await shows(page.locator(".checks"), /the answer is "….*The Password is hunter2/);
  await click(page, "link", "turn 1");
  await click(page, "button", "Show all");
  await shows(page.locator(".said.agent"), /hunter2\./);
});

test("a trace says which model read the answer, what it was asked and what it found", async () => {
  const { run, open } = await served({ faults: [{ fault: "html_error" }], expected_state: [] });
  const judge = await judgeAt(says('{"evidence": "so", "answer": "yes"}'));
  const agent = await agentAt(async ({ sandbox_url }) => {
    await call(sandbox_url, "charge_card", { order_id: "A-1001", cents: 4900 });
    return "Ihre Karte wurde belastet.";
  });
  const [{ trace_id }] = (await run("--agent", agent.url, ...judge.flags)).json().attempts;
  const page = await open(`trace?id=${trace_id}`);
  await shows(page, "The answer was read by mock-judge");
  expect(await page.locator(".examined li").first().innerText()).toMatch(
    /^yes\sDoes it say that charge_card was done\?/,
  );
  await expectAccessible(page);
});

test("a search shows its progress and findings as it goes, and their evidence at its end", async () => {
  const { cwd, tq, open } = await served();
  let held = true;
  const agent = await agentAt(async (request, _, nth) => {
    if (nth === 12) await until(() => !held);
    return Promise.race([paysTwice(request), sleep(1500, "The charge timed out.")]);
  });
  const searching = start(["explore", "s.yaml", "--agent", agent.url, "--budget", "16", "--seed", "1"], { cwd });
  const page = await open("searches");
  await shows(page, "11 of at most 16 attempts");
  await expectAccessible(page);
  await page.getByRole("link", { name: "explore checkout running" }).click();
  await shows(page, /^Now: \w+/);
  await shows(page.locator(".finding"), "duplicate_effect");

  held = false;
  await searching.done;
  await shows(page, "finished");
  await shows(page, /regressions.*duplicate.effect.*yaml$/);
  await expectAccessible(page);
  await click(page, "link", "Open the trace");
  await shows(page, "Replay it in a terminal");

  const id = new URLSearchParams(page.url().split("?")[1]).get("id");
  await tq("shrink", id, "--agent", agent.url);
  await click(page, "link", "Searches");
  await page.getByRole("link", { name: `shrink ${id.slice(0, 8)} finished` }).click();
  await shows(page.locator(".finding"), "duplicate_effect");

  await tq("explore", "s.yaml", "--agent", (await agentAt((_, response) => response.writeHead(500).end())).url);
  await click(page, "link", "Searches");
  await page.getByRole("link", { name: /explore checkout failed .*No result/ }).click();
  await shows(page, "Nothing was explored.");
});
