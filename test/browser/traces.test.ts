import { EventEmitter, once } from "node:events";
import { beforeAll, expect, test } from "vitest";
import { agentAt, until } from "../runner/support.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";
import { click, expectAccessible, shows, visit } from "./support.js";

const CHARGE = { order_id: "A", cents: 1 };

let sandbox;
beforeAll(async () => {
  sandbox = await serve({ files: shopFiles() });
});
const open = async (view, options) => (await visit(`${sandbox.controlUrl}/#/${view}`, options)).page;
const fill = (trace, calls) => Promise.all(Array.from({ length: calls }, () => trace.call("renew")));

test("an error in a 200 after a write is a lost reply, with its key and its changes to the state", async () => {
  const trace = await sandbox.open({ rules: [{ fault: "error_in_200", phase: "after", calls: [1] }] });
  await trace.call("charge", CHARGE, { headers: { "idempotency-key": "key-7" } });
  const page = await open(`trace?id=${trace.id}&at=call:1`);
  await shows(page, "update orders[0]");
  const row = page.locator(".sought summary");
  expect(await row.innerText()).toMatch(/200 with an error.*took effect.*reply lost.*Idempotency-Key: key-7/s);
  expect(await row.locator(".good").count()).toBe(0);
  const update = page.locator(".state-changes li", { hasText: "update orders[0]" });
  expect((await update.locator("mark").allInnerTexts()).map((text) => text.trim())).toEqual([
    '"paid": false',
    '"paid": true',
  ]);

  await page.getByText("How the state changed").click();
  const places = () => page.locator(".state code").allInnerTexts();
  await shows(page, "orders[0].paid");
  await trace.call("charge", { order_id: "B", cents: 1 });
  await shows(page, "orders[1].paid");
  expect((await places()).filter((place) => place.includes("orders"))).toEqual([
    "~ update orders[0].paid",
    "~ update orders[1].paid",
  ]);
  await expectAccessible(page);
});

test("of an oversized result nothing is marked as lost, and all of it can be read", async () => {
  const trace = await sandbox.open({ rules: [{ fault: "oversized_result", bytes: 50_000 }] });
  const { text } = await trace.call("search", { query: "tea" });
  const page = await open(`trace?id=${trace.id}&at=call:1`);
  await shows(page, "what the tool never said");
  expect([await page.locator("del").count(), await page.getByText("never got").count()]).toEqual([0, 0]);
  await expectAccessible(page);
  await click(page, "button", "Show all");
  const delivered = await page.locator("figure", { hasText: "Delivered (200)" }).locator("pre").textContent();
  expect(JSON.parse(delivered.replace("Show less", ""))).toEqual(JSON.parse(text));
});

test("the start of an id will do in an address, unless several begin so", async () => {
  for (const id of ["twin-1", "twin-2"]) await sandbox.call(id, "renew");
  const trace = await sandbox.open();
  await trace.call("search", { query: "tea" });
  const { page, errors } = await visit(`${sandbox.controlUrl}/#/trace?id=${trace.id.slice(0, 8)}&at=call:1`);
  await shows(page, "Result 1 about tea");
  await click(page, "button", "Replay");
  const replayId = (await page.locator(".card .copyable pre").innerText()).split("/").at(-1);
  await page.goto(`${sandbox.controlUrl}/#/replay?id=${replayId.slice(0, 8)}`);
  await shows(page, `/t/${replayId}`);

  await page.goto(`${sandbox.controlUrl}/#/trace?id=twin`);
  await shows(page, '"twin" starts several ids, such as twin-1, twin-2');
  await page.goto(`${sandbox.controlUrl}/#/trace?id=twin-1`);
  await shows(page, "Trace twin-1");
  expect(errors.splice(0).filter((error) => !error.includes("409"))).toEqual([]);
});

test("a mistake in an address is told in a sentence", async () => {
  const { page, errors } = await visit(`${sandbox.controlUrl}/#/traces?verdict=FAILS`);
  await shows(page, /^Unknown verdict "FAILS"\. Use one of: PASS, FAIL, /);
  await page.goto(`${sandbox.controlUrl}/#/clusters?origin=logs`);
  await shows(page, /^Unknown origin "logs"\. Did you mean "log"\?$/);
  expect(errors.splice(0).filter((error) => !error.includes("422"))).toEqual([]);
});

test("a live trace is followed past a page's end, and stays there when it closes", async () => {
  const trace = await sandbox.open();
  await fill(trace, 100);
  const page = await open(`trace?id=${trace.id}`);
  await shows(page, "100 calls");
  await trace.call("search", { query: "one more" });
  await shows(page, "one more");
  await click(page, "link", "Previous");
  await shows(page, "Page 1 of 2");
  await click(page, "link", "Next");
  await fill(trace, 100);
  await shows(page, "Page 3 of 3");
  await sandbox.control(`/api/traces/${trace.id}/close`, {});
  await page.getByText("open for more calls").waitFor({ state: "detached" });
  expect(await page.locator(".seq").allInnerTexts()).toEqual(["201"]);
});

test("Back brings back open rows and the position, and undoes a filter; Older starts at the top", async () => {
  await Promise.all(Array.from({ length: 60 }, (_, nth) => sandbox.call(`many-${nth}`, "weather", { city: "Oslo" })));
  const trace = await sandbox.open();
  await fill(trace, 40);
  const page = await open(`trace?id=${trace.id}`);
  await page.locator(".call summary").nth(30).click();
  await shows(page, "True result");
  const top = await page.evaluate("scrollY");
  expect(top).toBeGreaterThan(500);
  await page.goto(`${sandbox.controlUrl}/#/traces`);
  await page.getByLabel("Tool", { exact: true }).selectOption("weather");
  await page.getByText(trace.id.slice(0, 8)).waitFor({ state: "detached" });
  await click(page, "link", "Older");
  await expect.poll(() => page.locator("a.row").count(), { timeout: 30_000 }).toBe(10);
  expect(await page.evaluate("scrollY")).toBe(0);

  await page.goBack();
  await page.goBack();
  await shows(page, trace.id.slice(0, 8));
  expect(await page.getByLabel("Tool", { exact: true }).inputValue()).toBe("");
  await page.goBack();
  await shows(page, "True result");
  expect(await page.locator(".call [open] .seq").allInnerTexts()).toEqual(["31"]);
  await expect.poll(() => page.evaluate("scrollY")).toBe(top);
});

test("a call that is still with a real service waits for its answer, and an open row gets it", async () => {
  const answers = new EventEmitter();
  const service = await agentAt(async () => (await once(answers, "answer"))[0]);
  const files = { "contracts/ship.yaml": { tool_name: "ship", input_schema: {}, upstream: service.url } };
  const real = await serve({ files });
  const trace = await real.open();
  const reply = trace.call("ship");
  const { page } = await visit(`${real.controlUrl}/#/trace?id=${trace.id}&at=call:1`);
  await shows(page, "no answer has come");
  expect(await page.locator(".call .chip").allInnerTexts()).toEqual(["waiting for its answer"]);
  await expectAccessible(page);
  await until(() => service.requests.length === 1);
  answers.emit("answer", "on its way");
  await shows(page, "on its way");
  expect([(await reply).status, await page.locator(".call .chip").first().innerText()]).toEqual([200, "200"]);
});
