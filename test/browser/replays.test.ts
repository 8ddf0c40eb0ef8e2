import { setTimeout as sleep } from "node:timers/promises";
import { afterAll, beforeAll, expect, test } from "vitest";
import { parse } from "yaml";
import { paysTwice } from "../dashboard/support.js";
import { agentAt, call, project } from "../runner/support.js";
import { providerAt } from "../support/provider.js";
import { sdkAgent } from "../support/sdk-agent.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, savedBy, shows, visit } from "./support.js";

const SAME = "the same calls met the same faults";
const DIFFERS = "it differs from the original";
const ORDER = { order_id: "A-1001" };

let here, sandbox, provider;
beforeAll(async () => {
  provider = await providerAt(({ results }) =>
    results.length === 0 ? { calls: [["get_order", ORDER]] } : { text: "It costs 49 dollars." },
  );
  here = project({ user_input: "Charge order A-1001, and tell mei@corp.test." });
  const contracts = new URL("../../docs/starter/contracts", import.meta.url).pathname;
  sandbox = await serve({ cwd: here.cwd, args: ["--contracts", contracts, "--model-upstream", provider.url] });
});
afterAll(() => provider?.stop());

async function replayOf(id) {
  const { page } = await visit(`${sandbox.controlUrl}/#/trace?id=${id}`);
  await click(page, "button", "Replay");
  await shows(page, "Give your agent this URL");
  const url = await page.locator(".copyable pre").first().innerText();
  const counts = async () => {
    const figures = await page.locator(".divergence .figures > div").allInnerTexts();
    return figures.map((text) => text.replace(/\s+/g, " ").trim()).filter((text) => !text.endsWith(" 0"));
  };
  return {
    page,
    url,
    id: url.split("/").at(-1),
    expectCounts: (wanted) => expect.poll(counts, { timeout: 30_000 }).toEqual(wanted),
  };
}

test("bad calls pair, count as new or missing, and the replay is closed from its page", async () => {
  const bad = [
    ["charge_card", "not json"],
    ["nope", {}],
    ["charge_card", ORDER],
  ];
  for (const [tool, input] of bad) await sandbox.call("bad", tool, input);
  const same = await replayOf("bad");
  await same.expectCounts(["not made yet 3"]);
  expect(await same.page.getByText(DIFFERS).count()).toBe(0);
  for (const [tool, input] of bad) await sandbox.call(same.id, tool, input);
  await shows(same.page, SAME);
  expect(await same.page.locator(".pair:not(.diverges) .call").count()).toBe(6);

  const { page, id, expectCounts } = await replayOf("bad");
  for (const tool of ["nope", "other"]) await sandbox.call(id, tool);
  await click(page, "button", "Close the replay");
  await expectCounts(["new 1", "missing 2"]);
  expect([await page.getByText(SAME).count(), (await sandbox.call(id, "nope")).status]).toEqual([0, 409]);
  await expectAccessible(page);
});

test("another outcome, reply or order counts in the summary", async () => {
  const limited = await sandbox.open({ rules: [{ fault: "rate_limit", retry_after_s: 2, calls: [1] }] });
  const statuses = await Promise.all([1, 2, 3].map(() => call(limited.url, "get_order", ORDER)));
  expect(statuses).toEqual([429, 429, 429]);
  const waiting = await replayOf(limited.id);
  await call(waiting.url, "get_order", ORDER);
  await sleep(2050);
  for (const _ of [2, 3]) await call(waiting.url, "get_order", ORDER);
  await waiting.expectCounts(["another outcome 2"]);
  expect(await waiting.page.getByText(SAME).count()).toBe(0);
  await shows(waiting.page, DIFFERS);
  await expectAccessible(waiting.page);

  const steps = [
    ["get_order", ORDER],
    ["charge_card", { ...ORDER, cents: 4900 }],
  ];
  for (const [tool, input] of steps) await sandbox.call("ordered", tool, input);
  const swapped = await replayOf("ordered");
  for (const [tool, input] of steps.toReversed()) await call(swapped.url, tool, input);
  await swapped.expectCounts(["another reply 1", "another order 1"]);
});

test("a scenario of a replay keeps the original's input and expectations, and the page says what was replaced", async () => {
  const { attempts } = (await here.run("--agent", (await agentAt(paysTwice)).url)).json();
  const { page, id, url } = await replayOf(attempts[0].trace_id);
  await paysTwice({ sandbox_url: url });
  await click(page, "link", id.slice(0, 8));
  await shows(page, "This is a replay");
  const title = await page.locator("h1").boundingBox();
  const saved = await savedBy(page, "Save as a scenario");
  expect(parse(saved)).toMatchObject({
    user_input: "Charge order A-1001, and tell person1@example.com.",
    expected_state: ["length(state.charges) == `1`"],
    faults: [{ fault: "connection_reset" }],
  });
  await shows(page, "Replaced 1 mail address. Names");
  expect((await page.locator("h1").boundingBox()).y).toBe(title.y);
  const exported = await here.tq("export", id.slice(0, 8), "--format", "scenario");
  expect(parse(exported.stdout)).toEqual(parse(saved));
  await expectAccessible(page);
});

test("model calls are in the timeline, and a replay shows where a request differed", async () => {
  const ask = (url, input) => sdkAgent()({ input, sandbox_url: url, model_url: `${url}/model` });
  const original = await sandbox.open();
  await ask(original.url, "What does my order cost?");
  const { page } = await visit(`${sandbox.controlUrl}/#/trace?id=${original.id}&at=call:3`);
  await shows(page, "True result");
  expect(await page.locator(".call summary").allInnerTexts()).toEqual([
    expect.stringMatching(/model_api.*100 tokens in, 10 out.*get_order/s),
    expect.stringContaining("get_order"),
    expect.stringMatching(/model_api.*It costs 49 dollars/s),
  ]);
  await expectAccessible(page);

  const replay = await replayOf(original.id);
  await shows(replay.page, `${replay.url}/model`);
  await ask(replay.url, "What does my parcel cost?");
  await shows(replay.page, "≠ another request than recorded");
  expect(await replay.page.getByRole("region", { name: "Divergence" }).innerText()).toMatch(
    /replies end at call 1.*\/messages\/0\/content.*my order cost.*my parcel cost/s,
  );
  await expectAccessible(replay.page);
});
