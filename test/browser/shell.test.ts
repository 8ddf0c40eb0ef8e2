import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folder, start } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { click, shows, visit } from "./support.js";

const scrolled = (page) => page.evaluate("Math.round(scrollY)");

test("Back undoes a filter, and comes back to the place in a list", async () => {
  const sandbox = await serve();
  for (let n = 0; n < 90; n++) await sandbox.call(`t-${n}`, "web_search", { query: "tea" });
  const { page } = await visit(sandbox.controlUrl);
  await shows(page, "t-89");
  await page.getByLabel("Tool", { exact: true }).selectOption("web_search");
  await page.getByLabel("Trace id").pressSequentially("t-77");
  await page.getByText("t-89").waitFor({ state: "detached" });
  await page.goBack();
  await shows(page, "t-89");
  expect(page.url()).toMatch(/#\/traces\?tool=web_search$/);
  await page.goBack();
  await expect.poll(() => page.getByLabel("Tool", { exact: true }).inputValue()).toBe("");

  const row = page.getByRole("link", { name: "t-45" });
  await row.scrollIntoViewIfNeeded();
  const left = await scrolled(page);
  expect(left).toBeGreaterThan(500);
  await row.click();
  await shows(page, "Trace t-45");
  expect(await scrolled(page)).toBe(0);
  await page.goBack();
  await expect.poll(() => scrolled(page), { timeout: 10_000 }).toBe(left);
  await page.reload();
  await expect.poll(() => scrolled(page), { timeout: 10_000 }).toBe(left);

  await click(page, "link", "Older");
  await shows(page, "t-39");
  expect(await scrolled(page)).toBe(0);
});

test("Live goes off with the sandbox, and a restart brings the new tools", async () => {
  const contract = (name) => JSON.stringify({ tool_name: name, input_schema: {} });
  const cwd = folder({ "contracts/a.yaml": contract("old_tool") });
  const sandbox = await serve({ cwd });
  const { page, errors } = await visit(`${sandbox.controlUrl}/#/tools`);
  await shows(page, "old_tool");
  await shows(page, /^Live$/);
  await sandbox.stop();
  await shows(page, /^Offline$/);

  writeFileSync(join(cwd, "contracts/z.yaml"), contract("renewed_tool"));
  start(["serve", "--port", "0", "--control-port", new URL(sandbox.controlUrl).port], { cwd });
  await shows(page, "renewed_tool");
  await shows(page, /^Live$/);
  expect(errors.splice(0).filter((error) => !error.includes("net::ERR_"))).toEqual([]);
});

test.each(["pässword", "secret ", "\tsecret"])(
  "serve refuses the token %j, which nobody could enter",
  async (token) => {
    const { code, stderr } = await start(["serve", "--port", "0", "--control-port", "0"], {
      cwd: folder({}),
      env: { TOOLQUAKE_TOKEN: token },
    }).done;
    expect(code).toBe(2);
    expect(stderr).toMatch(/TOOLQUAKE_TOKEN .* no client could send it/);
    expect(stderr).not.toContain(token.trim());
  },
);
