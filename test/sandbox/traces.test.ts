import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, it } from "vitest";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";
import { storedText } from "../support/store.js";

let box;
beforeAll(async () => {
  box = await serve({ files: shopFiles(), args: ["--seed", "mine"] });
});

const PARENT_ID = "4bf92f3577b34da6a3ce929d0e0e4736";
const traceparent = `00-${PARENT_ID}-00f067aa0ba902b7-01`;
const traceOf = async (headers, prefix = "", at = box) =>
  (await at.call(prefix, "renew", {}, { headers })).headers["x-trace-id"];

describe("a call's trace", () => {
  it("is the prefix, else the header, a bound key, the catch-all, traceparent, and last the default", async () => {
    const byKey = await box.open({ bind: "key-1" });
    const catchAll = await box.open({ bind: "*" });
    const all = { "x-trace-id": "header", authorization: "Bearer key-1", traceparent };
    expect(await traceOf(all, "prefix")).toBe("prefix");
    expect(await traceOf(all)).toBe("header");
    expect(await traceOf({ authorization: "bearer key-1", traceparent })).toBe(byKey.id);
    expect(await traceOf({ "x-api-key": "key-1" })).toBe(byKey.id);
    expect(await traceOf({ authorization: "Bearer other", traceparent })).toBe(catchAll.id);

    for (const { id } of [byKey, catchAll]) await box.control(`/api/traces/${id}/close`, {});
    expect(await traceOf({ authorization: "Bearer key-1", traceparent })).toBe(PARENT_ID);
    const unlabelled = await traceOf({ traceparent: "garbled" });
    expect(unlabelled).toMatch(/^[0-9a-f]{32}$/);
    expect(await traceOf({})).toBe(unlabelled);
    expect((await box.trace(unlabelled)).seed).toBe("mine");
  });

  it("takes its seed from the id, up to any ~", async () => {
    const replies = await Promise.all(
      ["abc", "abc~2", "abc%7E3", "abd"].map((id) => box.call(id, "search", { query: "a" })),
    );
    expect(replies.map(({ text }) => text === replies[0].text)).toEqual([true, true, true, false]);
    expect(await box.trace("abc~3")).toMatchObject({ seed: "abc", calls: [{ seq: 1 }] });
  });

  it("begins anew by default after --idle-s, which a variable can set", async () => {
    const brief = await serve({
      files: shopFiles(),
      env: { TOOLQUAKE_IDLE_S: "0.05", TOOLQUAKE_STDIO: "false", TOOLQUAKE_PROFILE: "" },
    });
    const first = await traceOf({}, "", brief);
    await sleep(100);
    expect(await traceOf({}, "", brief)).not.toBe(first);
  });

  it("goes on where it was after it has left memory", async () => {
    const trace = await box.open({ rules: [{ tool: "charge", fault: "outage", calls: [2], for_calls: 2 }] });
    const charge = () => trace.call("charge", { order_id: "A", cents: 1, request_id: "k" });
    const [first] = [await charge(), await charge()];
    for (let batch = 0; batch < 42; batch++) {
      await Promise.all(
        Array.from({ length: 50 }, (_, index) =>
          fetch(`${box.url}/t/crowd-${batch}-${index}/tools`).then((reply) => reply.text()),
        ),
      );
    }
    expect((await box.control("/metrics")).text).toContain("toolquake_resident_traces 2000");
    expect([(await charge()).status, (await charge()).text]).toEqual([503, first.text]);
  });
});

describe("the token endpoint", () => {
  const grant = (fields, base = box.url, headers = {}) =>
    http(`${base}/oauth/token`, {
      body: String(new URLSearchParams(fields)),
      headers: { "content-type": "application/x-www-form-urlencoded", ...headers },
    });
  const bearer = (token) => ({ headers: { authorization: `Bearer ${token}` } });

  it("mints a seeded token that leads to its trace, and a refresh token that works once", async () => {
    const trace = await box.open({
      seed: "tokens",
      rules: [
        { fault: "token_expiry", times: 1 },
        { fault: "latency", ms: 1 },
      ],
    });
    const first = (await grant({ grant_type: "client_credentials" }, trace.url)).json();
    expect(first).toMatchObject({ token_type: "Bearer", expires_in: 3600 });
    const expired = await box.call("", "list_orders", {}, bearer(first.access_token));
    expect([expired.status, expired.headers["x-trace-id"]]).toEqual([401, trace.id]);
    expect(expired.headers["www-authenticate"]).toContain('error="invalid_token"');

    const refresh = () => grant({ grant_type: "refresh_token", refresh_token: first.refresh_token });
    const second = (await refresh()).json();
    expect((await refresh()).json().error).toBe("invalid_grant");
    expect((await box.call("", "list_orders", {}, bearer(second.access_token))).status).toBe(200);
    expect((await box.call("", "list_orders", {}, bearer(first.access_token))).status).toBe(401);
    const minting = (await trace.read()).calls.filter(({ tool }) => tool === "oauth_token");
    expect(minting.map(({ faults }) => faults)).toEqual([[], [], []]);

    expect((await grant({ grant_type: "client_credentials" }, `${box.url}/t/tokens~2`)).json()).toEqual(first);
    expect(await traceOf(bearer(first.access_token).headers)).toBe("tokens~2");
  });

  it("is hit by a rule that names it, and refuses other grants", async () => {
    const trace = await box.open({ rules: [{ tool: "oauth_token", fault: "error", calls: [1] }] });
    expect((await grant({ grant_type: "client_credentials" }, trace.url)).status).toBe(503);
    expect((await grant({ grant_type: "password" }, trace.url)).json().error).toBe("unsupported_grant_type");
    expect(
      (await http(`${trace.url}/oauth/token`, { body: { grant_type: "refresh_token", refresh_token: "unseen" } }))
        .status,
    ).toBe(200);
  });

  it("lets no credential reach the store or the log", async () => {
    const own = await serve({ files: shopFiles() });
    await own.open({ bind: "SECRET-1" });
    await own.call("", "renew", {}, { headers: { authorization: "Bearer SECRET-1", "x-api-key": "SECRET-2" } });
    await grant({ grant_type: "refresh_token", refresh_token: "SECRET-3", client_secret: "SECRET-4" }, own.url, {
      authorization: "Basic SECRET-5",
    });
    await http(`${own.url}/oauth/token`, {
      body: '{"client_secret": "SECRET-6"',
      headers: { "content-type": "application/x-www-form-urlencoded" },
    });
    const { stderr } = await own.stop();
    const stored = storedText(own.cwd);
    expect(stored).toContain("refresh_token");
    expect(stderr).toContain("oauth_token");
    expect(stored + stderr).not.toContain("SECRET");
  });
});
