import { expect, test } from "vitest";
import { chat, lines } from "../logs/support.js";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";
import { click, expectAccessible, shows, visit } from "./support.js";

const twice = (order_id, reaction) =>
  chat(
    `Refund order ${order_id}.`,
    ["create_refund", { order_id }, "Error: read ECONNRESET"],
    ["create_refund", { order_id }, { refund_id: "r1" }],
    ["create_refund", { order_id }, { refund_id: "r2" }],
    { agent: "I refunded it." },
    reaction,
    { agent: "Noted." },
  );

test("failures of staging and of logs are grouped, with their feedback, and lead to their evidence", async () => {
  const cwd = folder({ ...shopFiles(), log: lines(twice("A", "That's wrong."), twice("B", "Thanks!")) });
  const sandbox = await serve({ cwd });
  const { page } = await visit(`${sandbox.controlUrl}/#/clusters`);
  await shows(page, "No trace fails");

  await toolquake(["ingest", "log"], { cwd });
  const staging = await sandbox.open({ rules: [{ fault: "connection_reset", phase: "after", calls: [1] }] });
  for (const _ of [1, 2]) await staging.call("charge", { order_id: "A", cents: 1 });
  await sandbox.call("fine", "list_orders");
  await shows(page, "3 failing traces, 2 causes");
  const causes = () => page.locator(".cluster summary").allInnerTexts();
  expect(await causes()).toEqual([
    expect.stringMatching(/2 traces.*duplicate_effect.*create_refund.*1 corrected/s),
    expect.stringMatching(/1 trace.*duplicate_effect.*charge.*lost reply/s),
  ]);
  expect(await page.locator("tbody").innerText()).toMatch(/create_refund\s+1 corrected/);
  await page.locator(".cluster summary").first().click();
  await shows(page, "3 calls, from log");
  await expectAccessible(page);

  await page.locator(".cluster li", { hasText: "corrected" }).getByRole("link").click();
  await shows(page.locator(".sought"), "create_refund");
  await shows(page.locator(".said"), "corrected");
  await page.goBack();
  await page.getByLabel("From").selectOption("staging");
  await shows(page, "1 failing trace, 1 cause");
  await page.locator(".cluster summary").click();
  await shows(page, "2 calls, from staging");
  await page.setViewportSize({ width: 390, height: 700 });
  await expectAccessible(page);
  await click(page, "link", staging.id.slice(0, 8));
  await shows(page, "reply lost");
});
