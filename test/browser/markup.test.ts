import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { DatabaseSync } from "@photostructure/sqlite";
import { beforeAll, expect, test } from "vitest";
import { VAGUE } from "../dashboard/support.js";
import { agentAt, CHECKOUT, call, project } from "../runner/support.js";
import { serve } from "../support/serve.js";
import { expectAccessible, shows, visit } from "./support.js";

const markup = (place) => `'></pre><img src=x onerror=hit=1><script>hit=1</script>${place}`;
const IN_A_TRACE = [markup("argument"), markup("tool"), markup("answer"), markup("input"), "<title>502"];

let here, sandbox, run;
beforeAll(async () => {
  const agent = await agentAt(async ({ sandbox_url }) => {
    await call(sandbox_url, "get_order", { order_id: markup("argument") });
    await call(sandbox_url, encodeURIComponent(markup("tool")), {});
    return markup("answer");
  });
  const shared = { description: markup("description"), user_input: markup("input") };
  const faults = [{ tool: "get_order", fault: "html_error" }];
  here = project(
    { ...shared, test_id: markup("scenario"), faults },
    {
      "v.yaml": { ...CHECKOUT, ...VAGUE, ...shared, expected_state: [] },
      "contracts/t.yaml": {
        tool_name: "t",
        description: markup("contract"),
        input_schema: { title: markup("schema") },
      },
    },
  );
  run = (await here.run("v.yaml", "--agent", agent.url, "--seed", markup("seed"), "--html", "report.html")).json();
  // A store from elsewhere may hold anything, even where toolquake itself would refuse it.
  const db = new DatabaseSync(join(here.cwd, ".toolquake/toolquake.db"));
  db.prepare("UPDATE runs SET agent = ?, started_at = ?").run(markup("agent"), markup("time"));
  db.prepare("UPDATE traces SET trace_id = ?, replay_of = 'javascript:hit=1', pins = '[]' WHERE trace_id = ?").run(
    markup("id"),
    run.attempts[0].trace_id,
  );
  db.prepare("UPDATE attempts SET trace_id = ? WHERE trace_id = ?").run(markup("id"), run.attempts[0].trace_id);
  db.close();
  sandbox = await serve({ cwd: here.cwd });
}, 120_000);

async function expectAsText(page, texts) {
  await page.locator("h1").waitFor();
  await page.evaluate("for (const details of document.querySelectorAll('details')) details.open = true");
  for (const text of texts) await shows(page, text);
  const made = "main :is(img, script, iframe, style, a:not([href^='#']))";
  expect([await page.locator(made).count(), await page.evaluate("window.hit")]).toEqual([0, undefined]);
}

test("markup from anywhere shows as text in the dashboard", { timeout: 120_000 }, async () => {
  const id = encodeURIComponent(markup("id"));
  for (const [view, ...texts] of [
    ["traces", markup("id"), markup("scenario"), markup("tool")],
    [`trace?id=${id}`, ...IN_A_TRACE, markup("description")],
    [`replay?id=${id}`, "javascript:hit=1", markup("argument"), "<title>502"],
    ["runs", markup("agent"), markup("time")],
    [`run?id=${run.run_id}`, markup("scenario"), markup("seed")],
    [`compare?baseline=${run.run_id}&candidate=${run.run_id}`, markup("scenario")],
    ["review", markup("answer"), markup("input")],
    ["tools", markup("contract"), markup("schema")],
  ]) {
    const { page } = await visit(`${sandbox.controlUrl}/#/${view}`);
    await expectAsText(page, texts);
    await page.close();
  }
});

test("and in the report", async () => {
  const { page } = await visit(pathToFileURL(join(here.cwd, "report.html")).href);
  await expectAsText(page, [...IN_A_TRACE, markup("scenario")]);
  await expectAccessible(page);
});
