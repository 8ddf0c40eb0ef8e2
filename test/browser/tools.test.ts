import { EventEmitter, once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { agentAt } from "../runner/support.js";
import { folder, ROOT, start, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { click, expectAccessible, shows, visit } from "./support.js";

const tool = (tool_name, more = {}) => ({ tool_name, input_schema: { type: "object" }, ...more });
const fields = Array.from({ length: 100 }, (_, nth) => [`field_${nth}`, { type: "string", description: "A field." }]);

let sandbox, service, held;
beforeAll(async () => {
  service = await agentAt(async () => (await held) ?? "shipped");
  const contracts = [
    ...Array.from({ length: 200 }, (_, nth) => tool(`filler_${nth}`)),
    tool("issues_create", { description: "Opens a ticket in a repository." }),
    tool("wide", {
      description: "Lists what issues create.",
      input_schema: { properties: Object.fromEntries(fields) },
    }),
    tool("ship", { upstream: service.url }),
  ];
  sandbox = await serve({ files: { "contracts/all.json": JSON.stringify(contracts) } });
});
const open = async (view, options) => (await visit(`${sandbox.controlUrl}/#/${view}`, options)).page;
const send = (page) => page.getByRole("button", { name: "Send the call" });
const confirm = (page) => page.getByLabel("This call reaches a real service").check();

test("a double click writes once to a real service, and the last reply leaves while the next is awaited", async () => {
  const page = await open("tools?name=ship");
  await confirm(page);
  // The reply is there before the second click.
  await send(page).click();
  await shows(page, "shipped");
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await confirm(page);
  const answers = new EventEmitter();
  held = once(answers, "answer");
  await send(page).dblclick();
  await shows(page, "Waiting for the answer");
  expect(await page.locator(".tried").count()).toBe(0);
  answers.emit("answer", "on its way");
  await shows(page, "on its way");
  expect(service.requests.length).toBe(2);
  await expectAccessible(page);

  await confirm(page);
  await page.getByLabel("Arguments").fill("{");
  await send(page).click();
  await shows(page, "The arguments are not JSON");
  expect(await page.locator(".tried").count()).toBe(0);
});

test("a tool of an MCP server is tried once, and its trace tells that its data is its own", async () => {
  const server = join(ROOT, "node_modules/@modelcontextprotocol/server-memory/dist/index.js");
  const cwd = folder({ "memory.mjs": `await import(${JSON.stringify(server)});` });
  const env = { MEMORY_FILE_PATH: join(cwd, "memory.jsonl") };
  await toolquake(["import", "--command", "node memory.mjs", "--upstream", "--out", "contracts"], { cwd, env });
  const memory = await serve({ cwd, env });
  const { page } = await visit(`${memory.controlUrl}/#/tools?name=create_entities`);
  const entities = [{ name: "Mei", entityType: "person", observations: ["likes tea"] }];
  await page.getByLabel("Arguments").fill(JSON.stringify({ entities }));
  await page.getByLabel("Fault", { exact: true }).selectOption("error_in_200");
  await page.getByLabel("When").selectOption("after");
  await confirm(page);
  await send(page).dblclick();
  await shows(page, "reply lost");
  expect(readFileSync(env.MEMORY_FILE_PATH, "utf8")).toContain("likes tea");
  expect((await memory.control("/api/traces")).json().traces).toHaveLength(1);

  await page.getByRole("link", { name: /^trace / }).click();
  await page.getByText("How the state changed").click();
  await shows(page, "1 write took effect and left no mark here");
  await page.goBack();
  await shows(page, "reply lost");
  const values = ["Arguments", "Fault", "When"].map((label) => page.getByLabel(label).first().inputValue());
  expect(await Promise.all(values)).toEqual([JSON.stringify({ entities }), "error_in_200", "after"]);
  await page.close();
  await memory.stop();
});

test.each([1280, 390])(
  "tools are found by words and descriptions at %i px, and a long schema can be read",
  async (width) => {
    const page = await open("tools", { viewport: { width, height: 700 } });
    const found = () => page.locator(".menu a code").allInnerTexts();
    const search = page.getByLabel("Find a tool");
    await search.press("Tab");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await shows(page, "Lists what issues create.");
    const { y } = await page.getByRole("heading", { name: "wide" }).boundingBox();
    expect(y >= 0 && y < 700).toBe(true);
    await search.press("Tab");
    await page.keyboard.press("Tab");
    expect(await page.locator(".menu :focus").count()).toBe(0);
    await expectAccessible(page);

    expect(await page.getByText('"field_99"').count()).toBe(0);
    await click(page, "button", "Show all");
    await shows(page, '"field_99"');

    await search.fill("Create issues");
    await expect.poll(found, { timeout: 30_000 }).toEqual(["issues_create", "wide"]);
    await search.fill("ticket");
    await expect.poll(found, { timeout: 30_000 }).toEqual(["issues_create"]);
    await page.goBack();
    await expect.poll(async () => (await found()).length, { timeout: 30_000 }).toBe(203);
  },
);

test("after a restart the tools are those of the new sandbox", async () => {
  const first = await serve({ files: { "contracts/t.yaml": tool("before") } });
  const { page, errors } = await visit(`${first.controlUrl}/#/tools?name=before`);
  await shows(page, "/tools/before");
  await first.stop();
  writeFileSync(join(first.cwd, "contracts/t.yaml"), JSON.stringify(tool("after")));
  start(["serve", "--port", "0", "--control-port", new URL(first.controlUrl).port], { cwd: first.cwd });
  await shows(page, 'There is no tool "before"');
  await click(page, "link", "after");
  await shows(page, "/tools/after");
  expect(errors.splice(0).filter((error) => !error.startsWith("Failed to load resource"))).toEqual([]);
});
