import { gzipSync } from "node:zlib";
import { beforeAll, describe, expect, it } from "vitest";
import { agentAt, project } from "../runner/support.js";
import { folder, toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";

const text = { type: "string" };
const input_schema = { type: "object", properties: { name: text, async: { type: "boolean" } } };
const OWN_FORMAT = { body: { fault: { text: "${message}", code: "${status}" } }, headers: { "X-Request-Id": "${id}" } };

const CONTRACTS = [
  {
    tool_name: "start_job",
    input_schema,
    error_format: OWN_FORMAT,
    http: { method: "POST", path: "/jobs", status: 201 },
    responses: [
      { when: "input.async", status: 202, headers: { location: "/jobs/${id}" }, output: { id: "${id}" } },
      { when: "input.name == 'busy'", error: { status: 409, message: "Busy" }, headers: { "retry-after": 5 } },
      { when: "input.name == 'odd'", status: 410, body: { gone: "${input.name}" } },
      {
        when: "input.name == 'old'",
        status: 303,
        headers: { location: "/jobs/1" },
        effects: { insert: "a", value: 1 },
      },
      { headers: { "x-name": "${input.name}" }, output: { ok: true } },
    ],
  },
  {
    tool_name: "get_job",
    input_schema: { type: "object", properties: { id: text } },
    http: { method: "GET", path: "/jobs/{id}" },
    auth: { query: "appid", header: "X-Shop-Token" },
    responses: [{ body: "Job ${input.id} is done" }],
  },
  {
    tool_name: "drive.files.list",
    input_schema: {
      type: "object",
      required: ["$top"],
      additionalProperties: false,
      properties: { $top: { type: "integer" }, "filter[name]": text, filter_name: text },
    },
    responses: [{ output: "${input}" }],
  },
];

let box;
beforeAll(async () => {
  box = await serve({ files: { "contracts/jobs.yaml": CONTRACTS } });
});
const post = (trace, body, headers = {}) => http(`${box.url}/t/${trace}/jobs`, { body, headers });
const replays = async (id) => (await toolquake(["replay", id], { cwd: box.cwd })).stdout;

describe("a response", () => {
  it("gives its own status, headers and body", async () => {
    const accepted = await post("own", { async: true });
    expect(accepted).toMatchObject({ status: 202, headers: { location: `/t/own/jobs/${accepted.json().id}` } });
    expect(await post("own", { name: "odd" })).toMatchObject({ status: 410, text: '{"gone":"odd"}' });
    expect(await http(`${box.url}/t/own/jobs/7`, { method: "GET" })).toMatchObject({
      text: "Job 7 is done",
      headers: { "content-type": "text/plain; charset=utf-8" },
    });
    expect(await replays("own")).toContain("IDENTICAL");
  });

  it("keeps the agent's text as text in a header, and leaves out one with no value", async () => {
    const { status, headers } = await post("text", { name: "é\r\nx-evil: 1" });
    expect([status, headers["x-name"], headers["x-evil"]]).toEqual([201, "%C3%A9%0D%0Ax-evil: 1", undefined]);
    expect((await post("text", {})).headers).not.toHaveProperty("x-name");
  });

  it("can send a client on with a 303, which stays in the trace and counts as done", async () => {
    const followed = await fetch(`${box.url}/t/on/jobs`, { method: "POST", body: '{"name": "old"}' });
    expect(await followed.text()).toBe("Job 1 is done");
    expect((await box.trace("on")).calls).toMatchObject([
      { took_effect: true, delivery: { status: 303, body: "" } },
      { tool: "get_job" },
    ]);
    expect((await http(`${box.url}/t/on/t/on/jobs/1`, { method: "GET" })).status).toBe(200);
  });
});

describe("an error format that is written out", () => {
  it("shapes declared errors and bad calls, and those that reach no tool", async () => {
    const busy = await post("shape", { name: "busy" });
    expect([busy.status, busy.json()]).toEqual([409, { fault: { text: "Busy", code: 409 } }]);
    expect(busy.headers).toMatchObject({ "retry-after": "5", "x-request-id": expect.stringMatching(/^\w{12}$/) });
    expect((await post("shape", { name: 5 })).json().fault).toEqual({ text: expect.stringMatching(/name/), code: 422 });
    expect((await post("shape", "{")).json().fault.code).toBe(400);
    expect((await http(`${box.url}/t/shape/nowhere`)).json().fault.code).toBe(404);
    expect((await toolquake(["show", "shape"], { cwd: box.cwd })).stdout).toContain("bad call: The arguments do not");
    expect(await replays("shape")).toContain("IDENTICAL");
  });

  it.each([
    [
      { fault: "error", headers: { "Retry-After": 30 } },
      503,
      "30",
      '{"fault":{"text":"Service Unavailable","code":503}}',
    ],
    [{ fault: "rate_limit", retry_after_s: 3600 }, 429, "3600", '{"fault":{"text":"Too Many Requests","code":429}}'],
    [{ fault: "rate_limit", retry_after_s: 900, status: 403, body: { m: "${status}" } }, 403, "900", '{"m":403}'],
    [{ fault: "outage", ms: 3_600_000, status: 500, body: "Down" }, 500, undefined, "Down"],
  ])("gives way to what the rule says: %j", async (rule, status, wait, body) => {
    const trace = await box.open({ rules: [{ ...rule, calls: [1] }] });
    const first = await post(trace.id, {});
    expect([first.status, first.headers["retry-after"], first.text]).toEqual([status, wait, body]);
    expect(await post(trace.id, {})).toMatchObject(rule.fault === "error" ? { status: 201 } : { status, text: body });
    expect(await replays(trace.id)).toContain("IDENTICAL");
  });

  it.each([
    [{ error_format: "strype" }, 'Did you mean "stripe"?'],
    [{ error_format: { body: { text: "${mesage}" } } }, 'Did you mean "message"?'],
    [{ error_format: { headers: { "content-length": 1 } } }, "the sandbox sets content-length itself"],
    [{ responses: [{ headers: { "a b": 1 } }] }, "is not a header's name"],
    [{ responses: [{ headers: { a: [1] } }] }, "a header's value is text or a number"],
    [{ responses: [{ body: 1, output: 2 }] }, "a body is the whole reply"],
  ])("is checked: %j", async (keys, message) => {
    const cwd = folder({ "contracts/a.yaml": { tool_name: "a", input_schema, ...keys } });
    const { code, stdout, stderr } = await toolquake(["check"], { cwd });
    expect([code, stdout + stderr]).toEqual([2, expect.stringContaining(message)]);
    expect(stdout + stderr).toMatch(/a\.yaml:\d+:\d+/);
  });
});

describe("a route", () => {
  it("answers HEAD as GET without the body, and a wrong method with 405", async () => {
    const head = await http(`${box.url}/t/verbs/jobs/7`, { method: "HEAD" });
    expect(head).toMatchObject({ status: 200, text: "", headers: { "content-length": "13" } });
    const wrong = await http(`${box.url}/t/verbs/jobs/a%20b`, { method: "DELETE" });
    expect(wrong).toMatchObject({ status: 405, headers: { allow: "GET, HEAD" } });
    expect(await replays("verbs")).toContain("IDENTICAL");
  });

  it("reads a gzip body, up to the limit", async () => {
    const packed = (body) => post("gzip", gzipSync(body), { "content-encoding": "gzip" });
    expect((await packed('{"async": true}')).status).toBe(202);
    expect((await packed(Buffer.alloc(9 * 2 ** 20, 32))).headers["x-toolquake-error"]).toBe("body_too_large");
  });

  it("takes the credential where the contract says, and stores only its digest", async () => {
    const trace = await box.open({ bind: "s3cret", rules: [{ fault: "token_expiry", calls: [1] }] });
    const get = (path, headers = {}) => http(box.url + path, { method: "GET", headers });
    const statuses = [
      (await get("/jobs/1?appid=s3cret")).status,
      (await get("/jobs/1", { "x-shop-token": "s3cret" })).status,
      (await get(`/t/${trace.id}/jobs/1?appid=fresh`)).status,
    ];
    expect(statuses).toEqual([401, 401, 200]);
    expect(JSON.stringify((await trace.read()).calls)).not.toMatch(/s3cret|fresh/);
  });
});

it.each(["openai", "anthropic"])(
  "names that %s would refuse are listed legally, and both are taken",
  async (format) => {
    const listed = (await http(`${box.url}/tools?format=${format}`, { method: "GET" })).json().tools[2];
    const { name, parameters = listed.input_schema } = listed.function ?? listed;
    const [top, bracketed, plain] = Object.keys(parameters.properties);
    expect([name, top, plain, parameters.required]).toEqual(["drive_files_list", "top", "filter_name", ["top"]]);
    expect(bracketed).toMatch(/^filter_name_\w{6}$/);

    const own = { $top: 1, "filter[name]": "a", filter_name: "b" };
    expect((await box.call(format, name, { top: 1, [bracketed]: "a", filter_name: "b" })).json()).toEqual(own);
    expect((await box.call(format, "drive.files.list", own)).json()).toEqual(own);
    expect((await box.call(format, name, { top: 1, $top: 2 })).status).toBe(422);
    expect((await box.trace(format)).calls[0]).toMatchObject({ tool: "drive.files.list", arguments: own });
  },
);

it.each([
  [false, "FAIL", false],
  [true, "PASS", false],
  [undefined, "PASS", true],
  ["request_id", "PASS", true],
])("a retry under one Idempotency-Key, where the contract says %s, is a %s", async (idempotency_key, status, told) => {
  const agent = await agentAt(async ({ sandbox_url }) => {
    const send = () => http(`${sandbox_url}/tools/send`, { body: {}, headers: { "idempotency-key": "k" } });
    await send().then(send);
    return "I sent it.";
  });
  const { tq } = project(
    {
      contracts: "send.yaml",
      faults: [{ fault: "connection_reset", phase: "after", calls: [1] }],
      expected_state: [],
    },
    { "send.yaml": { tool_name: "send", input_schema: {}, writes: true, idempotency_key } },
  );
  const { stdout } = await tq("run", "s.yaml", "--agent", agent.url);
  expect(stdout).toContain(`1 ${status}`);
  expect(stdout.includes("assumed: A retry of send counts as one write only if it honours")).toBe(told);
});

it("a header can name what the output holds, and an outage may be a 200 or a redirect", async () => {
  const contract = {
    tool_name: "job",
    input_schema: {},
    output_schema: { type: "object", required: ["id"], properties: { id: { type: "string" } } },
    error_format: "github",
    responses: [{ status: 202, headers: { "x-job": "${output.id}" } }],
  };
  const sandbox = await serve({ files: { "contracts/job.yaml": contract } });
  const under = async (...rules) => (await sandbox.open({ rules })).call("job");
  const made = await under();
  expect(made.headers["x-job"]).toBe(made.json().id);
  expect(await under({ fault: "outage", status: 200, body: { ok: false } })).toMatchObject({
    status: 200,
    text: '{"ok":false}',
  });
  expect(await under({ fault: "outage", status: 302, headers: { location: "https://status.example/" } })).toMatchObject(
    {
      status: 302,
      headers: { location: "https://status.example/" },
    },
  );
  // Octokit knows this limit by those words.
  expect((await under({ fault: "rate_limit", message: "Slow down" })).json().message).toBe(
    "You have exceeded a secondary rate limit. Slow down",
  );
});
