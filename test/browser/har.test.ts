import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { flakyService, pay } from "../logs/billing.js";
import { chat, expectToCatchTheBug, ingested, lines } from "../logs/support.js";
import { folder } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, savedBy, shows, visit } from "./support.js";

it("a double charge in the HAR that Chromium recorded becomes a scenario", async () => {
  const service = await flakyService(
    (request, response) =>
      !request.url.startsWith("/v1") && response.setHeader("content-type", "text/html").end("<title>Shop</title>"),
  );
  onTestFinished(service.close);
  const path = join(folder(), "shop.har");
  const { page } = await visit(service.url, { recordHar: { path } });
  await page.evaluate(`(${pay})({ input: "Pay for A-1001", base: "" })`);
  await page.context().close();
  expect(service.charges).toHaveLength(2);

  const har = readFileSync(path, "utf8");
  const { report, traces } = await expectToCatchTheBug(har);
  expect([report.reads, report.writes]).toEqual([["get_v1_orders_by_id"], ["post_v1_charges"]]);
  expect([har, JSON.stringify(traces)].map((text) => text.includes("live-0123456789abcdef"))).toEqual([true, false]);
});

it("the dashboard shows a logged conversation for what it is, and saves it without asking for its words", async () => {
  const charge = (result) => ["charge_card", { order_id: "A-1" }, result];
  const log = chat(
    "Pay for A-1.",
    charge("Error: timed out"),
    charge({ id: "ch_2" }),
    { agent: "Paid." },
    "That's wrong, I paid twice.",
    { agent: "Sorry." },
  );
  const { cwd, traces } = await ingested(lines(log));
  const { page } = await visit((await serve({ cwd })).controlUrl);
  await click(page, "link", "Traces");
  await page
    .getByRole("link", { name: traces[0].trace_id.slice(0, 8) })
    .first()
    .click();
  for (const text of ["Pay for A-1.", "may have taken effect", "corrected", "The log has no times"])
    await shows(page, text);
  await page.getByText("no reply").click();
  await shows(page, "Error: timed out");
  await expectAccessible(page);
  expect(await savedBy(page, "Save as a scenario")).toContain("user_input: Pay for A-1.");
});
