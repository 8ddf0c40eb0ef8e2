import { beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { paysOnce, paysTwice, VAGUE } from "../dashboard/support.js";
import { judgeAt, opinion, says } from "../judge/support.js";
import { agentAt, CHECKOUT, call, project } from "../runner/support.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, savedBy, shows, visit } from "./support.js";

let here, sandbox, bad, good, failed;
const open = async (view, options) => (await visit(`${sandbox.controlUrl}/#/${view}`, options)).page;

beforeAll(async () => {
  here = project({}, { "v.yaml": { ...CHECKOUT, ...VAGUE } });
  const judge = await judgeAt(says(opinion()));
  sandbox = await serve({ cwd: here.cwd });
  good = (await here.run("--agent", (await agentAt(paysOnce)).url, "--seed", "1", ...judge.flags)).json();
  bad = (await here.run("v.yaml", "--agent", (await agentAt(paysTwice)).url, "--seed", "1")).json();
  failed = bad.attempts.find(({ status }) => status === "FAIL");
}, 120_000);

test("from a failed run to the guilty call in two clicks", async () => {
  const page = await open("runs");
  await page.getByRole("link", { name: "1 FAIL" }).click();
  await click(page, "link", "call 1");
  const guilty = page.locator(".sought");
  await shows(guilty, "Nothing: the connection was reset.");
  expect(await guilty.locator("summary").innerText()).toMatch(/charge_card.*connection_reset.*took effect.*evidence/s);
  expect(await guilty.locator("del").innerText()).toContain("charge_id");
  expect(await guilty.innerText()).toContain("insert charges");

  await page.reload();
  await shows(guilty, "Nothing: the connection was reset.");
  await click(page, "link", "call 2");
  await shows(guilty, "the same body");
  expect(JSON.parse(await savedBy(page, "Export")).trace_id).toBe(failed.trace_id);
  expect(parse(await savedBy(page, "Save as a scenario")).faults).toMatchObject([{ fault: "connection_reset" }]);
});

test("a replay stands beside its original, with the divergence marked", async () => {
  const page = await open(`trace?id=${failed.trace_id}`);
  await click(page, "button", "Replay");
  await shows(page, /^Not made yet$/);
  const url = await page.locator(".copyable pre").innerText();
  expect(await call(url, "charge_card", { order_id: "A-1001", cents: 4901 })).toBe(0);
  await call(url, "get_order", { order_id: "A-1001" });
  await sandbox.control(`/api/traces/${url.split("/").at(-1)}/close`, {});
  await shows(page, "Never made");
  const [reworded, added, missing] = await page.locator(".diverges").allInnerTexts();
  expect(reworded).toMatch(/connection_reset.*4900.*connection_reset.*reworded.*4901/s);
  expect(added).toMatch(/No such call.*get_order.*new/s);
  expect(missing).toMatch(/charge_card.*missing/s);
  await expectAccessible(page);
});

test("a call appears as it arrives, and filters narrow the list", async () => {
  const page = await open("traces");
  await shows(page, "checkout");
  await sandbox.call("live-1", "web_search", { query: "green tea" });
  await page.getByRole("link", { name: "live-1" }).waitFor();
  await page.getByLabel("Verdict").selectOption("FAIL");
  await expect
    .poll(() => page.locator("a.row").allInnerTexts(), { timeout: 30_000 })
    .toEqual([expect.stringContaining(failed.trace_id.slice(0, 8))]);
  await page.getByLabel("Verdict").selectOption("");
  await page.getByLabel("Trace id").pressSequentially("live-");
  await page.getByText("checkout").first().waitFor({ state: "detached" });
  await page.getByRole("link", { name: "live-1" }).press("Enter");
  await shows(page, "green tea");
  await sandbox.call("live-1", "web_search", { query: "black tea" });
  await shows(page, "black tea");

  await click(page, "button", "Save as a scenario");
  await page.getByLabel("What did the user ask?").fill("Find tea.");
  expect(parse(await savedBy(page, "Save")).user_input).toBe("Find tea.");
});

test.each([
  ["light", 1280],
  ["dark", 390],
])("every view is accessible in the %s theme at %i px", { timeout: 180_000 }, async (colorScheme, width) => {
  const page = await open("", { colorScheme, viewport: { width, height: 800 } });
  for (const [view, text] of [
    ["traces", "charge_card"],
    [`trace?id=${failed.trace_id}&at=call:1`, "True result"],
    ["runs", "Pass rate over runs"],
    [`run?id=${bad.run_id}`, "✕ 1/1"],
    [`run?id=${good.run_id}`, "The judge's scores: 0.8"],
    [`compare?baseline=${good.run_id}&candidate=${bad.run_id}`, "▼ regressed"],
    ["review", "Reason"],
    ["tools?name=charge_card", "Input schema"],
  ]) {
    await page.goto(`${sandbox.controlUrl}/#/${view}`);
    await shows(page, text);
    await expectAccessible(page);
  }
});

test("a review is saved by keyboard, beside the machine's verdict, and exported", async () => {
  const page = await open("review");
  await page.getByLabel("Fail").press("Space");
  await page.keyboard.press("Tab");
  await page.keyboard.type("It is too wordy.\n");
  await shows(page, "Nothing waits for review");
  await click(page, "link", "Reviewed");
  await page.reload();
  expect(await page.locator(".checks").innerText()).toMatch(/INCONCLUSIVE.*Reviewed.*FAIL It is too wordy/s);
  expect(JSON.parse(await savedBy(page, "Export labels for calibrate")).cases[0].expected).toEqual({
    budget: "FAIL",
  });
});

test("a call is tried under a chosen fault", async () => {
  const page = await open("tools?name=web_search");
  await page.getByLabel("Fault", { exact: true }).selectOption("schema_drift");
  await page.getByLabel("Settings as JSON").fill('{"change": "add_field"}');
  await click(page, "button", "Send the call");
  expect(await page.locator(".tried ins").innerText()).toMatch(/"\w+": /);
  await shows(page, sandbox.url);
});

test("the token is asked for and never in a URL, empty views say what to do, and a real service needs a yes", async () => {
  const service = await agentAt(() => "shipped");
  const files = { "contracts/ship.yaml": { tool_name: "ship", input_schema: {}, upstream: service.url } };
  const locked = await serve({ files, env: { TOOLQUAKE_TOKEN: "s3cret" } });
  const { page, errors, requests } = await visit(locked.controlUrl);
  await page.getByLabel("Token").fill("wrong");
  await page.keyboard.press("Enter");
  await shows(page, "That is not this sandbox's token.");
  expect(errors.splice(0)).toEqual([expect.stringContaining("401")]);
  await expectAccessible(page);
  await page.getByLabel("Token").fill("s3cret");
  await page.keyboard.press("Enter");
  await shows(page, "Point your agent at this URL");
  await click(page, "link", "Runs");
  await shows(page, "toolquake demo");

  await click(page, "link", "Tools");
  await click(page, "button", "Send the call");
  await page.getByLabel("This call reaches a real service").check();
  await click(page, "button", "Send the call");
  await shows(page, "shipped");
  expect(service.requests.length).toBe(1);
  expect([...requests, page.url()].join()).not.toContain("s3cret");
});
