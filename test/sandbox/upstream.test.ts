import { once } from "node:events";
import { createServer } from "node:http";
import { text as readAll } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { http, serve } from "../support/serve.js";

const received = [];
let answer = () => {};
const service = createServer(async (request, response) => {
  received.push({ method: request.method, url: request.url, headers: request.headers, body: await readAll(request) });
  answer(response);
});
const answerWith = (status, body, headers = {}) => {
  answer = (response) =>
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
};

const text = { type: "string" };
const LINK = { id: "1", url: "https://example.com" };
const output_schema = { type: "object", required: ["id", "url"], properties: { id: text, url: text } };

let box;
beforeAll(async () => {
  await once(service.listen(0, "127.0.0.1"), "listening");
  const base = `http://127.0.0.1:${service.address().port}`;
  const input_schema = { type: "object", properties: { list: text, url: text, pin: { type: "boolean" } } };
  const contracts = [
    {
      tool_name: "add_link",
      input_schema,
      output_schema,
      writes: true,
      upstream: `${base}/api`,
      http: { method: "POST", path: "/lists/{list}/links", query: "pin" },
    },
    { tool_name: "guarded", input_schema, output_schema, upstream: `${base}/guarded`, quarantine_unknown_fields: true },
    {
      tool_name: "styled",
      input_schema: {},
      upstream: base,
      http: {
        method: "PUT",
        path: "/at/{ids}",
        body: "note",
        headers: "X-Tags",
        styles: { ids: "matrix", piped: "pipe" },
      },
    },
    { tool_name: "impatient", input_schema, upstream: { url: base, timeout_ms: 50 } },
  ];
  box = await serve({ files: { "contracts/links.yaml": contracts } });
});
afterAll(() => service.close().closeAllConnections());

describe("an HTTP upstream", () => {
  it("gets the call at its own route, with the client's credentials", async () => {
    answerWith(201, LINK, { etag: '"7"', "set-cookie": "session=1" });
    const reply = await box.call(
      "plain",
      "add_link",
      { list: "a/b", url: "u", pin: true },
      { headers: { authorization: "Bearer real" } },
    );
    expect(reply).toMatchObject({ status: 201, text: JSON.stringify(LINK), headers: { etag: '"7"' } });
    expect(received.at(-1)).toMatchObject({
      url: "/api/lists/a%2Fb/links?pin=true",
      body: '{"url":"u"}',
      headers: { authorization: "Bearer real" },
    });

    await http(`${box.url}/t/plain/lists/x/links?pin=false`, {
      body: "url=u",
      headers: { "content-type": "application/x-www-form-urlencoded" },
    });
    expect(received.at(-1)).toMatchObject({ url: "/api/lists/x/links?pin=false", body: "url=u" });
    expect(JSON.stringify(await box.trace("plain"))).not.toMatch(/real|session=1/);
  });

  it("gets lists, objects and text spelled as the route says", async () => {
    await box.call("styles", "styled", {
      ids: [1, 2],
      piped: ["a", "b"],
      many: [3, 4],
      filter: { size: 5 },
      "X-Tags": ["x", "y"],
      note: "Hi",
    });
    const { url, body, headers } = received.at(-1);
    expect([decodeURIComponent(url), body, headers["x-tags"]]).toEqual([
      "/at/;ids=1,2?piped=a|b&many=3&many=4&filter[size]=5",
      "Hi",
      "x,y",
    ]);
  });

  it("is not asked for another route by way of a path argument", async () => {
    const before = received.length;
    for (const list of ["..", ""]) expect((await box.call("dots", "add_link", { list })).status).toBe(400);
    expect(received).toHaveLength(before);
  });

  it("has its replies held against the contract", async () => {
    answerWith(200, { id: "1", url: { href: "https://example.com" }, rank: 3 });
    expect((await box.call("drift", "add_link", { list: "a" })).json().rank).toBe(3);
    answerWith(200, { id: "1", rank: 3 });
    expect((await box.call("drift", "guarded", {})).json()).toEqual({ id: "1" });

    const { calls } = await box.trace("drift");
    for (const { warnings, faults, result } of calls) {
      expect(warnings).toMatchObject([
        { code: "unknown_field_detected", pointer: "/rank" },
        { code: "contract_violation", pointer: "/url" },
      ]);
      expect([faults, result.output.rank]).toEqual([[], 3]);
    }
    expect((await toolquake(["show", "drift"], { cwd: box.cwd })).stdout).toContain(
      "contract_violation: /url must be string",
    );
    // The log is written in batches, after the reply has left.
    await expect.poll(() => box.printed.stderr, { timeout: 20_000 }).toContain("unknown_field_detected");
  });

  it("has its redirects, pages and long numbers passed on as they are", async () => {
    const before = received.length;
    answerWith(302, "<p>Moved</p>", { location: "/elsewhere", "content-type": "text/html" });
    expect(await box.call("as-is", "guarded", {})).toMatchObject({
      status: 302,
      text: "<p>Moved</p>",
      headers: { location: "/elsewhere", "content-type": "text/html" },
    });
    expect(received).toHaveLength(before + 1);
    answerWith(200, '{"id": 12345678901234567891}');
    expect((await box.call("as-is", "add_link", { list: "a" })).text).toContain("12345678901234567891");
    expect((await toolquake(["replay", "as-is"], { cwd: box.cwd })).code).toBe(0);
  });

  it("is not taken to be down when its reply is past a limit", async () => {
    answerWith(200, `${"[".repeat(50_000)}${"]".repeat(50_000)}`);
    expect((await box.call("deep", "guarded", {})).headers["x-toolquake-error"]).toBe("json_too_deep");
  });

  it("is recorded as really slow", async () => {
    answer = () => {};
    expect((await box.call("slow", "impatient", {})).status).toBe(504);
    expect((await box.trace("slow")).calls[0]).toMatchObject({ faults: [], warnings: [{ code: "upstream_timeout" }] });
  });

  it("keeps a write whose reply was lost, and is not needed for the replay", async () => {
    answerWith(201, LINK);
    const before = received.length;
    const trace = await box.open({
      rules: [
        { fault: "connection_reset", phase: "after", calls: [1] },
        { fault: "error", calls: [2] },
      ],
    });
    const drive = async (call) => [
      (await call("add_link", { list: "a" })).reset,
      (await call("add_link", { list: "a" })).status,
      (await call("add_link", { list: "a" })).text,
    ];
    const live = await drive(trace.call);
    expect([live, received.length - before]).toEqual([[true, 503, JSON.stringify(LINK)], 2]);
    expect((await trace.read()).calls[0]).toMatchObject({ took_effect: true, result: { status: 201, output: LINK } });

    const cwd = folder({ "t.json": (await toolquake(["export", trace.id], { cwd: box.cwd })).stdout });
    const replay = await serve({ cwd, command: ["replay", "t.json", "--serve"] });
    expect(await drive((tool, input) => replay.call("", tool, input))).toEqual(live);
    expect((await replay.call("", "add_link", { list: "a" })).headers["x-toolquake-error"]).toBe("not_recorded");
    expect((await replay.call("fresh", "add_link", { list: "a" })).headers["x-toolquake-error"]).toBe(
      "upstream_not_allowed",
    );
    expect(received.length - before).toBe(2);

    service.close().closeAllConnections();
    expect((await toolquake(["replay", "t.json"], { cwd })).code).toBe(0);
    const down = await box.call("down", "guarded", {});
    expect([down.status, down.headers["x-toolquake-error"]]).toEqual([502, undefined]);
    expect((await box.trace("down")).calls[0]).toMatchObject({
      faults: [],
      warnings: [{ code: "upstream_unreachable" }],
    });
  });
});
