import { readdirSync } from "node:fs";
import fc from "fast-check";
import Stripe from "stripe";
import { describe, expect, test } from "vitest";
import { Engine } from "../../src/core/engine/engine.js";
import { DEFAULT_CLOCK, World } from "../../src/core/engine/world.js";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { api, imported, integer, json, list, object, text } from "./support.js";

const query = (fields) => Object.entries(fields).map(([name, schema]) => ({ name, in: "query", schema }));
const reply = (schema, more = {}, status = 200) => ({ responses: { [status]: json(schema, more) } });

const ISSUE = {
  ...object(
    {
      id: integer,
      number: integer,
      url: text,
      title: text,
      body: { type: "string", nullable: true },
      state: text,
      labels: list(text),
      assignee: object({ login: text }, ["login"]),
      created_at: text,
    },
    ["number", "title", "state", "labels"],
  ),
  additionalProperties: false,
};
const example = {
  id: 9,
  number: 1347,
  url: "https://tracker.example/issues/1347",
  title: "Found a bug",
  body: "It broke.",
  state: "open",
  labels: ["bug"],
  assignee: { login: "octocat" },
  created_at: "2011-04-22T13:33:48Z",
};
const edit = { title: text, body: text, labels: list(text), assignee: text };
const states = { type: "string", enum: ["open", "closed", "all"], default: "open" };
const TRACKER = api({
  "/repos/{repo}/issues": {
    get: {
      operationId: "issues/list",
      tags: ["Tracker"],
      parameters: query({ state: states, per_page: integer, page: integer }),
      ...reply(list(ISSUE), { example: [example] }),
    },
    post: {
      operationId: "issues/create",
      requestBody: { required: true, ...json(object(edit, ["title"])) },
      responses: { 201: { ...json(ISSUE, { example }), headers: { Location: { schema: text } } } },
    },
  },
  "/repos/{repo}/issues/{issue_number}": {
    parameters: [{ name: "issue_number", in: "path", required: true, schema: integer }],
    get: { operationId: "issues/get", ...reply(ISSUE, { example }) },
    patch: { operationId: "issues/update", requestBody: json(object({ ...edit, state: text })), ...reply(ISSUE) },
    delete: { operationId: "issues/delete", responses: { 204: {} } },
  },
  "/repos/{repo}/issues/{issue_number}/assignees": {
    post: { requestBody: json(object({ assignees: list(text) })), ...reply(ISSUE) },
    get: reply(list(object({ login: text, avatar: text }))),
  },
  "/repos/{repo}/pages": {
    post: reply(object({ url: text, domains: list(text) })),
    get: reply(object({ url: text, domains: list(text) })),
  },
  "/settings/{name}": {
    put: { requestBody: json(object({ value: text })), responses: { 204: {} } },
    get: reply(object({ name: text, value: text })),
  },
});

async function served(document, { flags = [], state = undefined, rules = [] } = {}) {
  const { out, contracts } = await imported({ "api.json": document }, ["api.json", "--stateful", ...flags]);
  const sandbox = await serve({ args: ["--contracts", out] });
  const trace = await sandbox.open({ initial_state: state, rules });
  const send = async (method, target, body = undefined) => {
    const address = new URL(target.startsWith("http") ? target : trace.url + target);
    const headers = { "content-type": "application/json" };
    const answer = await fetch(address, { method, headers, body: body && JSON.stringify(body) });
    return { status: answer.status, headers: answer.headers, body: await answer.json().catch(() => undefined) };
  };
  return { sandbox, trace, send, contracts };
}

describe("--only", () => {
  test.each([
    [["issues/get"], ["issues_get"]],
    [["ISSUES_{get,list}"], ["issues_get", "issues_list"]],
    [
      ["tracker", "put_settings_name"],
      ["issues_list", "put_settings_name"],
    ],
    [["/repos/{repo}/issues"], ["issues_create", "issues_list"]],
    [["/repos/*/issues/*"], ["issues_delete", "issues_get", "issues_update"]],
    [["DELETE /repos/**"], ["issues_delete"]],
  ])("%j takes %j", async (globs, names) => {
    const done = await imported({ "a.json": TRACKER }, ["a.json", ...globs.flatMap((glob) => ["--only", glob])]);
    expect(readdirSync(done.out)).toEqual(names.map((name) => `${name}.yaml`));
    expect(done.json().skipped).toEqual([]);
  });

  test("picks from a list of tools, which keep their places", async () => {
    const tools = ["read", "write", "read.all"].map((name) => ({ name, inputSchema: object({}) }));
    const { json } = await imported({ "a.json": tools }, ["a.json", "--only", "read*"]);
    expect(json().tools.map(({ index, tool_name }) => [index, tool_name])).toEqual([
      [0, "read"],
      [2, "read.all"],
    ]);
  });

  test("refuses a glob that matches nothing, and writes nothing", async () => {
    const done = await imported({ "a.json": TRACKER }, ["a.json", "--only", "issues/get", "--only", "isues/list"]);
    expect([done.code, readdirSync(done.cwd)]).toEqual([2, ["a.json"]]);
    expect(done.stderr).toContain(
      `--only "isues/list" matches no tool's name, tag or path. Did you mean "issues/list"?`,
    );
  });
});

describe("--stateful", () => {
  test("finds the collections, and leaves alone what only looks like one", async () => {
    const { contracts } = await imported({ "a.json": TRACKER }, ["a.json", "--stateful"]);
    const found = Object.values(contracts).flatMap(({ collection: one }) =>
      one ? `${one.action} ${one.name} by ${one.key}` : [],
    );
    expect(found.sort()).toEqual([
      "create issues by number",
      "delete issues by number",
      "get issues by number",
      "get settings by name",
      "list issues by number",
      "update issues by number",
      "upsert settings by name",
    ]);
    const none = await imported({ "a.json": TRACKER }, ["a.json", "--stateful", "--only", "**/pages"]);
    expect(none.stderr).toContain("--stateful found no collection");
  });

  test("creates, gets, updates and deletes, with 404s, and that replays", async () => {
    const { send, trace, sandbox } = await served(TRACKER, { flags: ["--error-format", "github"] });
    const made = await send("POST", "/repos/shop/issues", { title: "Disk full", assignee: "ann" });
    expect([made.status, made.body]).toEqual([
      201,
      {
        ...example,
        id: 1,
        number: 1,
        url: "https://tracker.example/issues/1",
        title: "Disk full",
        body: null,
        labels: [],
        assignee: { login: "ann" },
        created_at: DEFAULT_CLOCK,
      },
    ]);
    expect(made.headers.get("location")).toBe(`/t/${trace.id}/repos/shop/issues/1`);
    expect((await send("GET", "/repos/shop/issues/1")).body).toEqual(made.body);
    expect(await send("GET", "/repos/other/issues/1")).toMatchObject({ status: 404, body: { message: "Not Found" } });

    const closed = await send("PATCH", "/repos/shop/issues/1", { state: "closed" });
    expect(closed.body).toMatchObject({ number: 1, title: "Disk full", state: "closed" });
    expect((await send("GET", "/repos/shop/issues")).body).toEqual([]);
    expect((await send("GET", "/repos/shop/issues?state=all")).body).toEqual([{ ...made.body, state: "closed" }]);
    expect((await trace.read()).state.issues).toMatchObject([{ _parent: "shop", assignee: "ann", state: "closed" }]);

    const statuses = [];
    for (const method of ["DELETE", "DELETE", "GET", "PATCH"])
      statuses.push((await send(method, "/repos/shop/issues/1")).status);
    expect(statuses).toEqual([204, 404, 404, 404]);
    expect((await send("POST", "/repos/shop/issues", { title: "Again" })).body.number).toBeGreaterThan(1);
    await send("PUT", "/settings/theme", { value: "dark" });
    await send("PUT", "/settings/theme", { value: "light" });
    expect((await send("GET", "/settings/theme")).body).toEqual({ name: "theme", value: "light" });

    expect((await trace.read()).calls.filter(({ took_effect }) => took_effect)).toHaveLength(6);
    expect((await toolquake(["replay", trace.id], { cwd: sandbox.cwd })).code).toBe(0);
  });

  test("fills out the rows that a user gave, and stale_read hides the last write", async () => {
    const state = { issues: [{ number: 7, title: "Old" }] };
    const { send } = await served(TRACKER, {
      state,
      rules: [{ tool: "issues_list", fault: "stale_read", calls: [1] }],
    });
    expect((await send("GET", "/repos/any/issues/7")).body).toEqual({ ...example, number: 7, title: "Old" });
    await send("POST", "/repos/any/issues", { title: "New" });
    const numbers = async () => (await send("GET", "/repos/any/issues")).body.map(({ number }) => number);
    expect([await numbers(), await numbers()]).toEqual([[7], [7, 9]]);
  });

  test("joins a row's own route to the one that makes it, and reads a field in any letter case", async () => {
    const comment = object({ id: integer, body: text }, ["id", "body"]);
    const { send } = await served(
      api({
        "/repos/{repo}/issues/{number}/comments": {
          post: { requestBody: json(object({ Body: text })), ...reply(comment) },
          get: { parameters: query({ Body: text }), ...reply(list(comment)) },
        },
        "/repos/{repo}/issues/comments/{id}": { get: reply(comment) },
      }),
    );
    for (const Body of ["Hello", "Bye"]) await send("POST", "/repos/shop/issues/4/comments", { Body });
    expect((await send("GET", "/repos/shop/issues/comments/1")).body).toEqual({ id: 1, body: "Hello" });
    expect((await send("GET", "/repos/sho/issues/comments/1")).status).toBe(404);
    expect((await send("GET", "/repos/shop/issues/4/comments?Body=Bye")).body).toEqual([{ id: 2, body: "Bye" }]);
    expect((await send("GET", "/repos/shop/issues/5/comments")).body).toEqual([]);
  });

  const NOTE = object({ id: text, text }, ["id", "text"]);
  const notes = (parameters, envelope) =>
    api({
      "/notes": {
        get: {
          parameters: query({ limit: integer, ...parameters }),
          ...reply(envelope ? object({ notes: list(NOTE), ...envelope }) : list(NOTE)),
        },
        post: { requestBody: json(object({ note: NOTE })), ...reply(object({ note: NOTE })) },
      },
    });
  test.each([
    ["a Link", notes({ page: integer }), ({ headers }) => /<(.*)>; rel="next"/.exec(headers.get("link"))?.[1]],
    ["an address", notes({ offset: integer }, { next: { ...text, nullable: true } }), ({ body }) => body.next],
    [
      "a token",
      notes({ pageToken: text }, { meta: object({ nextPageToken: text }) }),
      ({ body }) => body.meta?.nextPageToken && `/notes?limit=2&pageToken=${body.meta.nextPageToken}`,
    ],
    [
      "a total",
      notes({ offset: integer }, { total: integer }),
      ({ body }, seen) => seen < body.total && `/notes?limit=2&offset=${seen}`,
    ],
  ])("pages by %s", async (_, document, nextOf) => {
    const { send } = await served(document);
    for (const id of "abcde") await send("POST", "/notes", { note: { id, text: "Hi" } });
    expect((await send("POST", "/notes", { note: { id: "a", text: "Hi" } })).status).toBe(409);
    const pages = [];
    for (let next = "/notes?limit=2"; next; ) {
      const page = await send("GET", next);
      pages.push((page.body.notes ?? page.body).map(({ id }) => id).join(""));
      next = nextOf(page, pages.join("").length);
    }
    expect(pages).toEqual(["ab", "cd", "e"]);
  });

  test("Stripe's SDK pages through what it made", async () => {
    const customer = object({ id: { ...text, example: "cus_1" }, email: text }, ["id"]);
    const form = {
      requestBody: { content: { "application/x-www-form-urlencoded": { schema: object({ email: text }) } } },
    };
    const page = object({ data: list(customer), has_more: { type: "boolean" } }, ["data", "has_more"]);
    const document = api({
      "/v1/customers": {
        get: { parameters: query({ limit: integer, starting_after: text }), ...reply(page) },
        post: { ...form, ...reply(customer) },
      },
      "/v1/customers/{customer}": { get: reply(customer), post: { ...form, ...reply(customer) } },
    });
    const { sandbox } = await served(document, { flags: ["--error-format", "stripe"] });
    const { hostname: host, port } = new URL(sandbox.url);
    const { customers } = new Stripe("sk_test_1", { host, port, protocol: "http" });
    const emails = ["a", "b", "c", "d", "e"].map((name) => `${name}@example.com`);
    for (const email of emails) await customers.create({ email });
    const all = await customers.list({ limit: 2 }).autoPagingToArray({ limit: 50 });
    expect(all.map(({ email }) => email)).toEqual(emails);
    expect(all[0].id).toMatch(/^cus_/);
    await customers.update(all[0].id, { email: "z@example.com" });
    expect((await customers.list({ limit: 1 })).data).toEqual([{ id: all[0].id, email: "z@example.com" }]);
    await expect(customers.retrieve("cus_none")).rejects.toMatchObject({ code: "resource_missing" });
    await expect(customers.list({ starting_after: "cus_none" })).rejects.toMatchObject({ statusCode: 400 });
  });

  test("any calls give what a plain table would, in valid replies", async () => {
    const { contracts } = await imported({ "a.json": TRACKER }, ["a.json", "--stateful"]);
    const world = new World({
      revision: 2,
      contracts: Object.values(contracts),
      rules: [],
      initial_state: {},
      clock: DEFAULT_CLOCK,
    });
    const step = fc.tuple(
      fc.constantFrom("create", "get", "update", "delete", "list"),
      fc.constantFrom("a", "b"),
      fc.integer({ min: 1, max: 6 }),
      fc.string(),
    );
    const agrees = (steps) => {
      const engine = new Engine(world, "seed");
      const tables = { a: new Map(), b: new Map() };
      for (const [at, [action, repo, issue_number, title]] of steps.entries()) {
        const [table, tool] = [tables[repo], `issues_${action}`];
        const { result } = engine.call({
          seq: at + 1,
          at_ms: 0,
          tool,
          arguments: { repo, issue_number, title },
          via: "http",
        });
        const exists = action === "create" || action === "list" || table.has(issue_number);
        expect(result.status === 404).toBe(!exists);
        if (!exists) continue;
        expect(world.target(tool).checkOutput(result.output)).toEqual([]);
        if (action === "create" || action === "update") table.set(result.output.number, title);
        if (action === "delete") table.delete(issue_number);
        else if (action === "list") expect(result.output.map((row) => [row.number, row.title])).toEqual([...table]);
        else expect(result.output.title).toBe(table.get(result.output.number));
      }
    };
    fc.assert(fc.property(fc.array(step, { maxLength: 25, size: "max" }), agrees), { seed: 1, numRuns: 100 });
  });

  test.each([
    [{ http: undefined }, "give this tool its http"],
    [{ upstream: "http://127.0.0.1:1" }, "has no upstream"],
    [{ collection: { name: "a", action: "list", paging: { size: "limt" } } }, 'Did you mean "limit"?'],
  ])("a collection that is written by hand is checked: %j", async (changes, message) => {
    const contract = {
      tool_name: "t",
      input_schema: object({ limit: integer }),
      http: { method: "GET", path: "/a" },
      collection: { name: "a", action: "list" },
    };
    const { stderr, stdout } = await toolquake(["check", "t.yaml"], {
      cwd: folder({ "t.yaml": { ...contract, ...changes } }),
    });
    expect(stdout + stderr).toContain(message);
  });
});
