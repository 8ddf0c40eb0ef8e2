import { connect } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, describe, expect, it } from "vitest";
import { http, serve } from "../support/serve.js";
import { shopFiles } from "../support/shop.js";

let box;
beforeAll(async () => {
  box = await serve({ files: shopFiles() });
});

const CHARGE = { order_id: "A", cents: 500 };

describe("bad calls", () => {
  it("are problems, are recorded, and draw no faults", async () => {
    const trace = await box.open({ rules: [{ fault: "error", calls: [1] }] });
    const notJson = await trace.call("charge", "{oops");
    const unknown = await trace.call("serch", {});
    const unfit = await trace.call("charge", { cents: "5" });
    const notObject = await trace.call("charge", [1]);
    const notText = await trace.call("search", Buffer.from('{"query":"\xff"}', "latin1"));

    const replies = [notJson, unknown, unfit, notObject, notText];
    expect(replies.map(({ status }) => status)).toEqual([400, 404, 422, 422, 400]);
    for (const { headers } of replies) {
      expect(headers).toMatchObject({ "content-type": "application/problem+json", "x-trace-id": trace.id });
      expect(headers["x-toolquake-error"]).toBeUndefined();
    }
    expect(unknown.json().detail).toContain('"search"');
    expect(unfit.json().errors).toEqual([
      { pointer: "/order_id", message: "is required" },
      { pointer: "/cents", message: "must be integer" },
    ]);
    expect((await trace.call("charge", CHARGE)).status).toBe(503);
    const { calls } = await trace.read();
    expect(calls.map(({ invalid }) => invalid)).toEqual([
      "not_json",
      "unknown_tool",
      "bad_arguments",
      "bad_arguments",
      "not_json",
      undefined,
    ]);
  });

  it("takes a BOM, and no body as no arguments", async () => {
    expect((await box.call("t", "search", '\ufeff{"query":"a"}')).status).toBe(200);
    expect((await box.call("t", "list_orders", "")).status).toBe(200);
  });

  it.each(["__proto__", "constructor", "oauth_token", "%00%1b", "%zz", "x".repeat(5000)])(
    "knows no tool %.20s",
    async (name) => {
      expect((await box.call("odd", name, {})).status).toBe(404);
    },
  );

  it("survives a client that leaves halfway through its body", async () => {
    const socket = connect(new URL(box.url).port, "127.0.0.1");
    await new Promise((sent) =>
      socket.write("POST /t/left/tools/search HTTP/1.1\r\nhost: localhost\r\ncontent-length: 99\r\n\r\n{", sent),
    );
    socket.resetAndDestroy();
    expect((await box.call("left", "renew")).status).toBe(200);
    expect((await box.trace("left")).calls).toHaveLength(1);
  });

  it.each([
    ["with", 0],
    ["after", 30],
  ])("records the call of a client that sends its body %s its headers, and leaves", async (id, gapMs) => {
    const socket = connect(new URL(box.url).port, "127.0.0.1").resume();
    const head = `POST /t/${id}/tools/search HTTP/1.1\r\nhost: localhost\r\ncontent-length: 13\r\n\r\n`;
    if (gapMs) {
      socket.write(head);
      await sleep(gapMs);
    }
    socket.end(`${gapMs ? "" : head}{"query":"a"}`);
    await expect.poll(async () => (await box.trace(id)).calls?.[0].arguments).toEqual({ query: "a" });
  });
});

describe("effects and lost replies", () => {
  it.each([
    ["after", 1],
    ["before", 0],
  ])("a reply lost %s the effect leaves %i charges", async (phase, charges) => {
    const trace = await box.open({ rules: [{ fault: "connection_reset", phase }] });
    expect((await trace.call("charge", CHARGE)).reset).toBe(true);
    const { state, calls } = await trace.read();
    expect(state.charges).toHaveLength(charges);
    expect(state.orders[0].paid).toBe(charges === 1);
    expect(calls[0].result?.status ?? null).toBe(charges ? 200 : null);
    expect(calls[0].delivery).toMatchObject({ kind: "reset", delay_ms: 0 });
  });

  it.each([
    ["argument", { ...CHARGE, request_id: "k" }, {}],
    ["header", CHARGE, { "idempotency-key": "k" }],
  ])("a retry with the same key (%s) adds no effect, and still draws faults", async (_, input, headers) => {
    const trace = await box.open({ rules: [{ fault: "connection_reset", phase: "after", calls: [1, 2] }] });
    for (const _try of [1, 2]) expect((await trace.call("charge", input, { headers })).reset).toBe(true);
    const third = await trace.call("charge", input, { headers });
    expect((await trace.call("charge", { ...input, cents: 1 }, { headers })).status).toBe(422);
    const { state, calls } = await trace.read();
    expect(state.charges).toEqual([{ id: third.json().charge_id, order_id: "A" }]);
    expect(calls.map(({ took_effect, repeat_of }) => took_effect ?? repeat_of)).toEqual([true, 1, 1, undefined]);
  });

  it("keeps no declared error under its key, and no key across traces", async () => {
    const declined = await box.call("keys-1", "charge", { ...CHARGE, cents: 200_000, request_id: "k" });
    expect([declined.status, declined.json()]).toEqual([402, { status: "error", code: 402, message: "Declined" }]);
    for (const [id, cents] of [
      ["keys-1", 1],
      ["keys-2", 2],
    ]) {
      expect((await box.call(id, "charge", { ...CHARGE, cents, request_id: "k" })).status).toBe(200);
    }
  });

  it("gives parallel calls one step each", async () => {
    await Promise.all(Array.from({ length: 30 }, () => box.call("race", "charge", { ...CHARGE, request_id: "once" })));
    const { state, calls } = await box.trace("race");
    expect([state.charges.length, calls.at(-1).seq]).toEqual([1, 30]);
  });
});

describe("the list of tools", () => {
  const list = async (query = "") => (await http(`${box.url}/t/listing/tools${query}`, { method: "GET" })).json().tools;

  it("has three formats, shows no responses, and stores no trace", async () => {
    expect(Object.keys((await list())[1])).toEqual([
      "name",
      "version",
      "description",
      "input_schema",
      "output_schema",
      "faults",
    ]);
    expect((await list("?format=openai"))[0]).toMatchObject({
      type: "function",
      function: { name: "search", parameters: { required: ["query"] } },
    });
    expect(Object.keys((await list("?format=anthropic"))[0])).toEqual(["name", "description", "input_schema"]);
    expect(await list("?format=constructor")).toBeUndefined();
    expect((await box.control("/api/traces/listing")).status).toBe(404);
  });
});
