import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";

const OF_THE_HOP = ["host", "connection", "keep-alive", "transfer-encoding", "content-length", "date", "x-trace-id"];
const endToEnd = (headers) =>
  Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_THE_HOP.includes(name)));

let received;
let answer;
const service = createServer(async (incoming, response) => {
  const { method, url, headers } = incoming;
  received = { method, url, headers: endToEnd(headers), body: (await buffer(incoming)).toString("hex") };
  const { status = 200, headers: sent = {}, body = "" } = answer(incoming);
  response.writeHead(status, sent).end(body);
});

/** With the path as it is written, and the reply as bytes. */
async function exchange(base, { method = "GET", path, headers = {}, body = undefined }) {
  const { hostname, port, pathname } = new URL(base);
  const sent = request({ hostname, port, method, headers, path: pathname.replace(/\/$/, "") + path }).end(body);
  const [response] = await once(sent, "response");
  return { status: response.statusCode, headers: endToEnd(response.headers), body: await buffer(response) };
}

let [box, origin, files] = [];
beforeAll(async () => {
  await once(service.listen(0, "127.0.0.1"), "listening");
  origin = `http://127.0.0.1:${service.address().port}`;
  const routed = (tool_name, properties, http) => ({
    tool_name,
    input_schema: { type: "object", properties },
    http,
    upstream: `${origin}/api`,
  });
  const [text, integer] = [{ type: "string" }, { type: "integer" }];
  const contracts = [
    routed("get_account", { name: text, page: integer }, { method: "GET", path: "/accounts/{name}" }),
    routed("put_file", { name: text, content: {} }, { method: "PUT", path: "/files/{name}", body: "content" }),
    routed("upload", { name: text, content: text }, { method: "POST", path: "/files/{name}", body: "content" }),
    routed("pay", { from: integer, to: {} }, { method: "POST", path: "/pay/{from}" }),
    { ...routed("keyed", { page: integer }, { method: "GET", path: "/keyed" }), auth: { query: "appid" } },
    routed("search", { q: text }, { method: "GET", path: "/search" }),
  ];
  files = { "contracts/all.yaml": contracts };
  box = await serve({ files });
});
afterAll(() => service.close().closeAllConnections());

async function replayOf(id) {
  const cwd = folder({ "t.json": (await toolquake(["export", id], { cwd: box.cwd })).stdout });
  expect((await toolquake(["replay", "t.json"], { cwd })).stdout).toContain("IDENTICAL");
  return serve({ cwd, command: ["replay", "t.json", "--serve"] });
}

describe("with no fault", () => {
  const AWKWARD = ['{"ranked":{"30":"a","4":"b"},"price":10.0,"id":1234567890123456789}', '\ufeff{"a": 1e999}\n', "-0"];
  const spaced = fc.tuple(fc.jsonValue({ maxDepth: 3 }), fc.nat(2)).map(([v, gap]) => JSON.stringify(v, null, gap));
  const typed = (type, bodies) => bodies.map((body) => ({ type, body: Buffer.from(body) }));
  const json = typed(
    "application/vnd.api+json; charset=utf-8",
    fc.oneof(spaced, fc.constantFrom(...AWKWARD.slice(0, 1))),
  );
  const other = fc.oneof(
    typed("text/csv", fc.string({ unit: "grapheme", minLength: 1 })),
    typed("image/png", fc.uint8Array({ minLength: 1 })),
  );
  const value = fc.stringMatching(/^[!-~]([ -~]{0,20}[!-~])?$/);
  const some = (...names) => fc.dictionary(fc.constantFrom(...names), value, { noNullPrototype: true });
  const word = fc.stringMatching(/^([a-z0-9~'*]|%20|%2F|%C3%A9){1,6}$/);
  const requests = fc
    .record({
      kind: fc.oneof(
        fc.constantFrom({ method: "GET" }, { method: "HEAD" }),
        json.map((content) => ({ method: "PUT", ...content })),
        other.map((content) => ({ method: "POST", ...content })),
      ),
      name: word,
      query: fc.array(word),
      headers: some("accept", "accept-language", "authorization", "cookie", "if-none-match", "stripe-version"),
    })
    .map(({ kind: { method, type, body }, name, query, headers }) => ({
      method,
      path: `/${body ? "files" : "accounts"}/${name}${query.map((text, at) => `${at ? "&" : "?"}q${at}=${text}`).join("")}`,
      headers: { ...headers, ...(type && { "content-type": type }) },
      body,
    }));
  const replies = fc
    .record({
      status: fc.constantFrom(200, 201, 204, 206, 302, 304, 404, 429, 500),
      content: fc.oneof(json, other, typed("application/json", fc.constantFrom("", ...AWKWARD))),
      headers: some("etag", "cache-control", "x-request-id", "content-disposition", "x-next-page-token"),
    })
    .map(({ status, content: { type, body }, headers }) => ({
      status,
      body,
      headers: { ...headers, "content-type": type },
    }));

  it("an exchange equals the direct one, live and in a replay", async () => {
    const cases = fc.sample(fc.tuple(requests, replies), { seed: 15, numRuns: 150 });
    const direct = [];
    for (const [sent, reply] of cases) {
      answer = () => reply;
      direct.push(await exchange(`${origin}/api`, sent));
      const wanted = received;
      expect(await exchange(`${box.url}/t/same`, sent)).toEqual(direct.at(-1));
      expect(received).toEqual(wanted);
    }
    const replay = await replayOf("same");
    for (const [at, [sent]] of cases.entries()) expect(await exchange(replay.url, sent)).toEqual(direct[at]);
  });

  it("a packed reply is unpacked, and a cookie is passed on but not recorded", async () => {
    const headers = { "content-encoding": "gzip", "set-cookie": ["a=s3cret; Domain=shop.example; Path=/", "b=2"] };
    answer = () => ({ headers, body: gzipSync('{"a": 1}') });
    const reply = await exchange(`${box.url}/t/packed`, { path: "/accounts/ann" });
    expect([String(reply.body), reply.headers["set-cookie"]]).toEqual(['{"a": 1}', ["a=s3cret; Path=/", "b=2"]]);
    expect(JSON.stringify(await box.trace("packed"))).not.toContain("s3cret");
  });

  it("long integers in arguments arrive digit for digit, and tell calls apart in a replay", async () => {
    const [first, second] = ["1234567890123456788", "1234567890123456789"];
    const byName = (id) => ({
      method: "POST",
      path: "/tools/pay",
      body: `{"from":${id},"to":[${first},"${id}",${id}]}`,
    });
    answer = ({ url }) => ({ body: url });
    for (const id of [first, second]) await exchange(`${box.url}/t/long`, byName(id));
    expect([received.url, String(Buffer.from(received.body, "hex"))]).toEqual([
      `/api/pay/${second}`,
      `{"to":[${first},"${second}",${second}]}`,
    ]);
    const replay = await replayOf("long");
    expect(String((await exchange(replay.url, byName(second))).body)).toBe(`/api/pay/${second}`);
    const byRoute = await exchange(replay.url, { method: "POST", path: "/pay/1234567890123456790", body: "{}" });
    expect(byRoute.headers["x-toolquake-error"]).toBe("not_recorded");
  });
});

it("Link and Location lead back into the trace, live and in a replay", async () => {
  const elsewhere = '<https://docs.example/api/x>; rel="help"';
  const link = `<${origin}/api/accounts/ann?page=2>; rel="next", <${origin}/apix>; rel="up", ${elsewhere}`;
  answer = () => ({ headers: { link, location: "/api/accounts/bo" }, body: "{}" });
  const expected = (url, prefix) => ({
    link: `<${url}${prefix}/accounts/ann?page=2>; rel="next", <${origin}/apix>; rel="up", ${elsewhere}`,
    location: `${prefix}/accounts/bo`,
  });
  const get = async (base) => (await exchange(base, { path: "/accounts/ann" })).headers;
  expect(await get(`${box.url}/t/pages`)).toMatchObject(expected(box.url, "/t/pages"));
  const replay = await replayOf("pages");
  expect(await get(replay.url)).toMatchObject(expected(replay.url, ""));
});

it("a replay hands over only the data of the same resource", async () => {
  answer = ({ url }) => ({ body: url });
  const paths = ["/accounts/ann?_=1", "/accounts/bo?_=2", "/accounts/cy", "/search?q=a&_=1", "/search?q=b&_=2"];
  for (const path of paths) await exchange(`${box.url}/t/twins`, { path });
  const replay = await replayOf("twins");
  const get = async (path) => {
    const { headers, body } = await exchange(replay.url, { path });
    return headers["x-toolquake-error"] ?? String(body);
  };
  expect(await get("/accounts/bo?_=3")).toBe("/api/accounts/bo?_=2");
  expect(await get("/accounts/dee")).toBe("not_recorded");
  expect(await get("/accounts/ann?_=4")).toBe("/api/accounts/ann?_=1");
  expect(await get("/search?q=b&_=5")).toBe("/api/search?q=b&_=2");
  for (const path of ["/search?q=c", "/accounts/cy?page=2", "/accounts/cy?undeclared=1"])
    expect(await get(path)).toBe("not_recorded");
});

it("a key in the query reaches the service and comes back in its links, and is never stored", async () => {
  answer = ({ url }) => ({ headers: { link: `<${origin}${url}&page=2>; rel="next"` } });
  const { headers } = await exchange(`${box.url}/t/keyed`, { path: "/keyed?appid=s3cret" });
  expect(headers.link).toBe(`<${box.url}/t/keyed/keyed?appid=s3cret&page=2>; rel="next"`);
  await exchange(`${box.url}/t/keyed`, { method: "POST", path: "/tools/keyed?appid=s3cret", body: '{"page": 3}' });
  expect(received.url).toBe("/api/keyed?page=3&appid=s3cret");
  expect(JSON.stringify(await box.trace("keyed"))).not.toContain("s3cret");
});

it("a body that no contract describes passes, and a cookie's path and a job's address become ours", async () => {
  answer = () => ({ headers: { "set-cookie": "sid=1; Path=/api/pay", "operation-location": `${origin}/api/jobs/1` } });
  const sent = { "content-type": "application/xml", "content-encoding": "zstd" };
  const { headers } = await exchange(`${box.url}/t/xml`, {
    method: "POST",
    path: "/pay/1",
    headers: sent,
    body: "<a/>",
  });
  expect(received).toMatchObject({ headers: sent, body: Buffer.from("<a/>").toString("hex") });
  expect(headers).toMatchObject({
    "set-cookie": ["sid=1; Path=/t/xml/pay"],
    "operation-location": `${box.url}/t/xml/jobs/1`,
  });
});

it("HTTP_PROXY is honoured, but for what NO_PROXY names", async () => {
  const proxy = createServer(({ url }, response) => response.end(`by proxy: ${url}`));
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  answer = () => ({ body: "direct" });
  const through = async (no_proxy, scheme = "http://") => {
    const env = { HTTP_PROXY: `${scheme}127.0.0.1:${proxy.address().port}`, http_proxy: undefined, no_proxy };
    return String((await exchange((await serve({ files, env })).url, { path: "/accounts/ann" })).body);
  };
  expect([await through(""), await through("127.0.0.1")]).toEqual([`by proxy: ${origin}/api/accounts/ann`, "direct"]);
  expect(await through("", "")).toContain("by proxy");
  proxy.close().closeAllConnections();
});
