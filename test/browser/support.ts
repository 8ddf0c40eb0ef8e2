import { readFileSync } from "node:fs";
import axe from "axe-core";
import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { launch } from "./chromium.mjs";

let browser;
const opened = [];
beforeAll(async () => {
  browser = await launch();
});
afterAll(() => browser?.close());

// Every test also holds that nothing went wrong in the page, and that it asked no other origin for anything.
afterEach(async () => {
  const pages = opened.splice(0);
  await Promise.all(pages.map(({ page }) => page.context().close()));
  for (const { errors, requests, origin } of pages) {
    expect(errors).toEqual([]);
    expect(requests.filter((url) => new URL(url).origin !== origin)).toEqual([]);
  }
});

export async function visit(url, options = {}) {
  const page = await (await browser.newContext(options)).newPage();
  const seen = { page, errors: [], requests: [], origin: new URL(url).origin };
  opened.push(seen);
  page.on("console", (message) => ["error", "warning"].includes(message.type()) && seen.errors.push(message.text()));
  page.on("pageerror", (error) => seen.errors.push(error.message));
  page.on("request", (request) => seen.requests.push(request.url()));
  await page.goto(url);
  return seen;
}

/** No serious violation, and nothing wider than the window. */
export async function expectAccessible(page) {
  await page.locator(".loading").first().waitFor({ state: "detached" });
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })");
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${page.url()} ${id}: ${html}`))).toEqual([]);
  expect(await page.evaluate("document.documentElement.scrollWidth <= innerWidth")).toBe(true);
}

export const click = (page, role, name) => page.getByRole(role, { name, exact: true }).first().click();
export const shows = (page, text) => page.getByText(text).filter({ visible: true }).first().waitFor();

/** The text of the file that a button saves. */
export async function savedBy(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, "button", button)]);
  return readFileSync(await download.path(), "utf8");
}
