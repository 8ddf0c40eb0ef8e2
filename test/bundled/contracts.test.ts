import fc from "fast-check";
import { beforeAll, describe, expect, test } from "vitest";
import { serve } from "../support/serve.js";

let sandbox;
let tools;
beforeAll(async () => {
  sandbox = await serve();
  tools = (await (await fetch(`${sandbox.url}/tools`)).json()).tools;
});

const PLAIN = {
  calendar_events: ["2026-01-06T10:00:00 晨会", "2026-01-06 12:00 Lunch", "2026-01-06T22:00:00+08:00 Call", "Dentist"],
  email_drafts: ["Half a thought"],
  user_preferences: { 时区: "Asia/Shanghai" },
};
const STATES = {
  bundled: {},
  "plain strings": PLAIN,
  "empty keys": { calendar_events: null, email_drafts: null, user_preferences: null, files: [], documents: [] },
  "other shapes": {
    calendar_events: [{ title: "No time" }, { id: "evt_202", start: "soon" }, { start: "2026-01-06T10:00:00Z" }, ""],
    email_drafts: [{ subject: 1 }],
    user_preferences: ["short mails"],
  },
};
const ODD_TEXT = ["", " ", "${id}", "张三", "2026-02-30", "2026-01-06 14:00", "1970-01-01", "9999-12-31T23:59:59Z"];

function valuesOf(schema) {
  const { type, minLength = 0, minItems = 0, minimum, maximum } = schema;
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (Array.isArray(type)) return fc.oneof(...type.map((one) => valuesOf({ ...schema, type: one })));
  const text = fc.oneof(fc.constantFrom(...ODD_TEXT), fc.string({ unit: "grapheme" }));
  const any = {
    object: () =>
      fc.record(Object.fromEntries(Object.entries(schema.properties ?? {}).map(([name, s]) => [name, valuesOf(s)])), {
        requiredKeys: schema.required ?? [],
      }),
    array: () => fc.array(valuesOf(schema.items), { minLength: minItems, maxLength: 3 }),
    string: () => text.filter((value) => value.length >= minLength),
    integer: () => fc.integer({ min: minimum, max: maximum }),
    boolean: () => fc.boolean(),
  }[type]();
  return schema.examples ? fc.oneof(fc.constantFrom(...schema.examples), any) : any;
}

test.each(Object.keys(STATES))("no valid call gives a sandbox error, on a state of %s", async (name) => {
  const trace = await sandbox.open({ initial_state: STATES[name] });
  const calls = fc.oneof(...tools.map((tool) => fc.tuple(fc.constant(tool), valuesOf(tool.input_schema))));
  const succeeded = new Set();
  const property = fc.asyncProperty(calls, async ([tool, input]) => {
    const reply = await trace.call(tool.name, input);
    if (reply.status === 422 && input.request_id) return; // a key that was used with other arguments
    expect(reply.headers["x-toolquake-error"], reply.text).toBeUndefined();
    expect([200, ...tool.faults.map(({ code }) => code)], reply.text).toContain(reply.status);
    if (reply.status === 200) succeeded.add(tool.name);
  });
  await fc.assert(property, { seed: 7, numRuns: 300 });
  expect(succeeded.size).toBeGreaterThan(tools.length / 2);
});

describe("the office", () => {
  const office = async (initial_state = {}) => {
    const trace = await sandbox.open({ initial_state });
    return { ...trace, ask: async (tool, input) => (await trace.call(tool, input)).json() };
  };

  test("web_search finds its pages, answers any other query, and minds max_results", async () => {
    const { ask } = await office();
    expect((await ask("web_search", { query: "Weather in LISBON" })).results.map(({ url }) => url)).toEqual([
      "https://weather.example/lisbon",
      "https://travel.example/lisbon/transport",
    ]);
    expect(await ask("web_search", { query: "量子计算", max_results: 1 })).toMatchObject({
      search_id: expect.any(String),
      results: [{ title: "量子计算: an overview" }],
      total: 1,
    });
    expect((await ask("web_search", { query: "x", max_results: 11 })).status).toBe(422);
  });

  test("mail goes to plain names, and a draft takes any part of a mail", async () => {
    const { ask } = await office(PLAIN);
    await ask("send_email", { to: ["张三"], subject: "周报", body: "见附件" });
    await ask("save_draft", { to: "张三" });
    expect((await ask("list_emails", { folder: "sent" })).emails).toMatchObject([{ to: ["张三"], subject: "周报" }]);
    expect((await ask("list_emails", { folder: "drafts" })).emails).toMatchObject([
      "Half a thought",
      { to: ["张三"], subject: "", body: "" },
    ]);
  });

  test("events that are plain text are listed, and take up their hour", async () => {
    const { ask } = await office(PLAIN);
    expect((await ask("list_events")).events).toEqual(PLAIN.calendar_events);
    const span = { from: "2026-01-06T12:30:00Z", to: "2026-01-06T14:30:00Z" };
    expect((await ask("list_events", span)).events).toEqual(PLAIN.calendar_events.slice(1, 3));
    const { slots } = await ask("find_free_time", { from: "2026-01-06T09:00:00Z", duration_minutes: 60 });
    expect(slots.map(({ start }) => start.slice(11, 16)).join(" ")).toBe("09:00 11:00 13:00 15:00 15:30 16:00 16:30");
  });

  test("an event is stored in UTC, keeps its length when moved, and can be deleted once", async () => {
    const { ask } = await office({ calendar_events: [] });
    const input = { title: "Review", start: "2026-01-06T09:00:00+08:00", duration_minutes: 45 };
    const { event_id, start } = await ask("create_event", input);
    expect(start).toBe("2026-01-06T01:00:00Z");
    await ask("move_event", { event_id, start: "2026-01-07 10:00" });
    expect((await ask("list_events")).events).toMatchObject([{ end: "2026-01-07T10:45:00Z" }]);
    expect(await ask("delete_event", { event_id })).toEqual({ deleted: event_id });
    expect((await ask("delete_event", { event_id })).code).toBe(404);
  });

  test("files are written, read and deleted, and documents found", async () => {
    const { ask } = await office();
    for (const content of ["one", "两个😀"]) await ask("write_file", { path: "new/a.txt", content });
    expect((await ask("list_files", { prefix: "new/" })).paths).toEqual(["new/a.txt"]);
    expect(await ask("read_file", { path: "new/a.txt" })).toEqual({ content: "两个😀", characters: 3 });
    await ask("delete_file", { path: "new/a.txt" });
    expect((await ask("read_file", { path: "new/a.txt" })).code).toBe(404);
    const { documents } = await ask("search_documents", { query: "Hotels  报销" });
    expect(documents.map(({ id }) => id)).toEqual(["doc_301", "doc_302", "doc_304"]);
  });

  test("a card is charged once for each request_id, and a charge refunded once", async () => {
    const { ask, read } = await office();
    const input = { order_id: "A-1001", cents: 4900, request_id: "r1" };
    const { charge_id } = await ask("charge_card", input);
    expect(await ask("charge_card", input)).toEqual({ charge_id });
    expect((await read()).state.charges).toHaveLength(1);
    expect((await ask("list_orders", { paid: false })).orders.map(({ id }) => id)).toEqual(["A-1003", "A-1004"]);
    expect(await ask("refund_charge", { charge_id })).toHaveProperty("refund_id");
    expect((await ask("refund_charge", { charge_id })).code).toBe(409);
  });
});
