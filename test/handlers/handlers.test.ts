import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { folder, toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { attempt } from "../support/shell.js";
import { bikeHire, SWAP } from "./support.js";

const tools = (file, names, more = {}) =>
  names.map((name) => ({ tool_name: name, input_schema: {}, handler: `./${file}#${name}`, ...more[name] }));

describe.each(["mjs", "py"])("the manual's example in hire.%s", async (extension) => {
  const box = await serve({ files: bikeHire(extension) });
  const balanceIn = async (trace) => (await trace.call("get_customer", { customer_id: "C1" })).json().balance_cents;

  test("records each change at its own depth, in its own trace", async () => {
    const [trace, other] = [await box.open(), await box.open()];
    expect((await trace.call("swap_bike", SWAP)).json()).toMatchObject({ bike_id: "B3", days: 3 });
    expect([await balanceIn(trace), await balanceIn(other), await balanceIn(trace)]).toEqual([3500, 5000, 3500]);
    const [swap, read] = (await trace.read()).calls;
    expect([swap.took_effect, read.took_effect, read.changes]).toEqual([true, undefined, []]);
    expect(
      swap.changes.map(({ collection, path, before, after }) => [collection, ...path, before, after]).sort(),
    ).toEqual([
      ["bikes", "B1", "free", false, true],
      ["bikes", "B3", "free", true, false],
      ["customers", "C1", "balance_cents", 5000, 3500],
      ["rentals", "R1", "bike_id", "B1", "B3"],
      ["rentals", "R1", "updated_at", undefined, "2026-01-05T09:00:00Z"],
    ]);
  });

  test("changes nothing where it fails after an edit", async () => {
    const trace = await box.open();
    const refused = await trace.call("swap_bike", { ...SWAP, bike_id: "B4" });
    expect([refused.status, refused.json().message]).toEqual([402, "The balance is too low"]);
    expect(await balanceIn(trace)).toBe(5000);
    const [call] = (await trace.read()).calls;
    expect([call.changes, call.took_effect, call.sandbox_error]).toEqual([[], undefined, undefined]);
  });

  test("meets lost replies, idempotency keys and stale reads as a mock does", async () => {
    const rules = [
      { tool: "cancel_rental", fault: "connection_reset", phase: "after", calls: [1] },
      { tool: "get_customer", fault: "stale_read", calls: [1] },
    ];
    const trace = await box.open({ rules });
    const cancel = (headers) => trace.call("cancel_rental", { rental_id: "R2" }, { headers });
    expect((await cancel({ "idempotency-key": "k" })).reset).toBe(true);
    expect([await balanceIn(trace), await balanceIn(trace)]).toEqual([5000, 6000]);
    expect([(await cancel({ "idempotency-key": "k" })).status, (await cancel({})).status]).toEqual([200, 409]);
    expect((await trace.read()).calls.map(({ took_effect }) => took_effect).filter(Boolean)).toHaveLength(1);
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });

  test("replays with no code, and resumes after a restart without running a call again", async () => {
    const first = await serve({ files: bikeHire(extension) });
    await first.call("kept", "swap_bike", SWAP);
    await first.stop("SIGKILL");
    const second = await serve({ cwd: first.cwd });
    expect((await second.call("kept", "get_customer", { customer_id: "C1" })).json().balance_cents).toBe(3500);
    await second.stop();
    rmSync(join(first.cwd, "contracts"), { recursive: true });
    expect((await toolquake(["replay", "kept"], { cwd: first.cwd })).stdout).toContain("IDENTICAL");
  });
});

const TROUBLE = {
  mjs: `export async function count(input, { state }) { const n = state.n; await new Promise((go) => setTimeout(go, 5)); return (state.n = n + 1); }
export function throws(input, { state }) {
  state.n = 99; return input.no.such; }
export function prints() { console.log('{"output": 1}'); process.stdout.write("half"); return "printed"; }
export function hangs(input, { state }) { state.n = 99; for (;;); }
export function exits(input, { state }) { state.n = 99; process.exit(3); }
export function dies() { process.kill(process.pid, "SIGKILL"); }
export function misuses(input, { fail }) { fail("No such order"); }
export function breaks_schema(input, { state }) { state.n = 99; return 1; }
`,
  py: `import asyncio, os, sys
def throws(input, call):
    call.state["n"] = 99; return input["no"]
def prints(input, call): print('{"output": 1}'); sys.stdout.write("half"); return "printed"
def hangs(input, call): call.state["n"] = 99; sum(iter(int, 1))
def exits(input, call): call.state["n"] = 99; sys.exit(3)
def dies(input, call): os._exit(9)
def misuses(input, call): call.fail("No such order")
def breaks_schema(input, call): call.state["n"] = 99; return 1
async def count(input, call):
    n = call.state["n"]; await asyncio.sleep(0.005); call.state["n"] = n + 1; return n + 1
`,
};

describe.each(["mjs", "py"])("a handler in a .%s file", async (extension) => {
  const file = `code.${extension}`;
  const names = ["count", "throws", "prints", "hangs", "exits", "dies", "misuses", "breaks_schema", "absent"];
  const more = { hangs: { handler_timeout_ms: 3000 }, breaks_schema: { output_schema: { type: "object" } } };
  const broken = { tool_name: "unreadable", input_schema: {}, handler: `./bad.${extension}#f` };
  const box = await serve({
    files: {
      "contracts/tools.yaml": [...tools(file, names, more), broken],
      "contracts/state.yaml": { n: 0 },
      [`contracts/${file}`]: TROUBLE[extension],
      [`contracts/bad.${extension}`]: "\n\nthis is ) no code\n",
    },
  });

  test.each([
    ["throws", `${file}:3: `, /TypeError|KeyError/],
    ["hangs", `${file}:5: `, /did not return in 3 s/],
    ["exits", `${file}:6: `, /exit.*3/i],
    ["dies", `${file}:7: `, /its process ended/],
    ["misuses", `${file}:8: `, /fail takes a status/],
    ["breaks_schema", `${file}:9 `, /breaks its output_schema/],
    ["absent", `${file}:1: `, /no function "absent"/],
    ["unreadable", `bad.${extension}:3: `, /SyntaxError/],
  ])("%s harms only its own call, and names %s", async (name, place, cause) => {
    const [trace, other] = [await box.open(), await box.open()];
    await trace.call("count");
    const [reply, beside] = await Promise.all([trace.call(name), other.call("count")]);
    expect([reply.status, Object.keys(reply.headers)]).toEqual([500, expect.arrayContaining(["x-toolquake-error"])]);
    expect(reply.json().detail).toContain(place);
    expect(reply.json().detail).toMatch(cause);
    expect([beside.json(), (await trace.call("count")).json()]).toEqual([1, 2]);
    expect((await toolquake(["replay", trace.id], { cwd: box.cwd })).stdout).toContain("IDENTICAL");
  });

  test("may print, which goes to stderr", async () => {
    expect((await box.call("p", "prints")).json()).toBe("printed");
    await expect.poll(() => box.printed.stderr).toContain('{"output": 1}');
    expect(box.printed.stdout).not.toContain("output");
  });

  test("keeps more traces apart than a process holds at once", async () => {
    const traces = await Promise.all(Array.from({ length: 40 }, () => box.open()));
    for (const round of [1, 2]) for (const trace of traces) expect((await trace.call("count")).json()).toBe(round);
  });

  test("gets the calls of one trace one at a time", async () => {
    const traces = await Promise.all([1, 2, 3].map(() => box.open()));
    const burst = (trace) => Promise.all([1, 2, 3, 4, 5].map(async () => (await trace.call("count")).json()));
    for (const counts of await Promise.all(traces.map(burst))) expect(counts.sort()).toEqual([1, 2, 3, 4, 5]);
  });
});

const EDITS = {
  "edits.py": `import copy, json
def alias(input, call): call.state["b"] = call.state["a"]
def move(input, call): call.state["a"]["at"]["n"] = 2
def replace(input, call): call.state = {**call.state, "a": True}
def retype(input, call): call.state["a"]["at"]["n"] = True
def copies(input, call): copy.deepcopy(call.state)["a"]["at"]["n"] = 2; return json.loads(json.dumps(call.state["a"]))
${Object.entries({
  spread: "{**a}['at']",
  dict: "dict(a)['at']",
  copy: "a.copy()['at']",
  union: "({} | a)['at']",
  union_left: "(a | {})['at']",
  shallow: "copy.copy(a)['at']",
  values: "list(a.values())[0]",
  items: "list(a.items())[0][1]",
  get: "a.get('at')",
  setdefault: "a.setdefault('at')",
  keywords: "(lambda at: at)(**a)",
})
  .map(([name, reach]) => `def by_${name}(input, call): a = call.state["a"]; ${reach}["n"] = 2`)
  .join("\n")}
`,
  "edits.mjs": `export function js_replace(input, call) { call.state = { ...call.state, a: true }; }
export const js_values = (input, { state }) => [new URL("http://a.example/"), structuredClone({ at: new Date(0) }).at.getTime(), structuredClone(state.a)];
export function js_nan(input, { state }) { state.a.at.n += undefined; }
export function js_throws() { throw { status: 404 }; }`,
};

describe("however a handler is written", async () => {
  const namesIn = (file) => [...EDITS[file].matchAll(/^(?:def|export \w+) (\w+)/gm)].map(([, name]) => name);
  const start = { a: { at: { n: 1 } }, b: { at: { n: 1 } } };
  const own = (name) => ({ tool_name: name, input_schema: {}, handler: `./${name}/tool.py#f` });
  const box = await serve({
    files: {
      ...Object.fromEntries(Object.entries(EDITS).map(([file, code]) => [`contracts/${file}`, code])),
      "contracts/tools.yaml": [
        ...Object.keys(EDITS).flatMap((file) => tools(file, namesIn(file))),
        ...["one", "two", "three"].map(own),
      ],
      "contracts/state.yaml": start,
      ...Object.fromEntries(
        ["one", "two", "three"].flatMap((name) => [
          [
            `contracts/${name}/tool.py`,
            `from ${name === "three" ? "." : ""}words import NAME\ndef f(input, call): return NAME\n`,
          ],
          [`contracts/${name}/words.py`, `NAME = "${name}"\n`],
        ]),
      ),
      "contracts/three/__init__.py": "",
    },
  });
  async function stateAfter(...names) {
    const trace = await box.open();
    for (const name of names) expect((await trace.call(name)).status).toBe(200);
    return (await trace.read()).state;
  }
  const moved = { ...start, a: { at: { n: 2 } } };

  test.each(namesIn("edits.py").filter((name) => name.startsWith("by_")))(
    "an edit %s is seen, and stays in its trace",
    async (name) => {
      expect([await stateAfter(name), await stateAfter(name)]).toEqual([moved, moved]);
    },
  );

  test("each call starts from plain JSON, and no kind of edit is lost", async () => {
    expect([await stateAfter("alias", "move"), await stateAfter("copies")]).toEqual([moved, start]);
    expect((await stateAfter("retype")).a.at.n).toBe(true);
    for (const name of ["replace", "js_replace"]) expect(await stateAfter(name)).toEqual({ ...start, a: true });
  });

  test("values become JSON, or the call says why not", async () => {
    expect((await box.call("v", "js_values")).json()).toEqual(["http://a.example/", 0, start.a]);
    expect((await box.call("v", "js_nan")).json().detail).toContain("NaN is not a JSON number");
    expect((await box.call("v", "js_throws")).json().detail).toContain("it threw { status: 404 }");
  });

  test("Python imports the modules of its own folder or package", async () => {
    for (const name of ["one", "two", "three"]) expect((await box.call("m", name)).json()).toBe(name);
  });
});

test.each([
  [
    "mjs",
    `import { execSync } from "node:child_process"; export const f = () => execSync("echo $$ > pid; exec sleep 300");`,
  ],
  ["py", `import os\ndef f(input, call): os.system("echo $$ > pid; exec sleep 300")`],
])("what a hung .%s handler started ends with a sandbox that is killed", async (extension, code) => {
  const box = await serve({
    files: { "contracts/t.yaml": tools(`code.${extension}`, ["f"]), [`contracts/code.${extension}`]: code },
  });
  box.call("t", "f");
  const started = () => readFileSync(join(box.cwd, "pid"), "utf8").trim();
  await expect.poll(started, { timeout: 20_000 }).toMatch(/\d/);
  const status = async () => (await attempt(`ps -o stat= -p ${started()}`)).stdout;
  expect(await status()).toMatch(/^[RSD]/);
  box.child.kill("SIGKILL");
  await expect.poll(status, { timeout: 20_000 }).toMatch(/^(Z|$)/);
});

// Each step picks a list or a mapping by a row of numbers, and edits it. `edit` also runs here, on plain data.
function edit({ steps }, { state }) {
  for (const [way, op, n, value] of steps) {
    let holder = state.data;
    for (const turn of way) {
      const inner = Object.keys(holder)
        .sort()
        .filter((key) => typeof holder[key] === "object" && holder[key] !== null);
      if (inner.length > 0) holder = holder[inner[turn % inner.length]];
    }
    const [isList, at] = [Array.isArray(holder), n % (holder.length || 1)];
    if (!isList && op === "remove") delete holder[`k${n}`];
    else if (!isList) holder[`k${n}`] = value;
    else if (op === "reverse") holder.reverse();
    else holder.splice(at, op === "add" ? 0 : 1, ...(op === "remove" ? [] : [value]));
  }
  return state.data;
}
const EDIT_PY = `def edit(input, call):
    for way, op, n, value in input["steps"]:
        holder = call.state["data"]
        for turn in way:
            keys = sorted(holder if isinstance(holder, dict) else range(len(holder)), key=str)
            inner = [key for key in keys if isinstance(holder[key], (dict, list))]
            holder = holder[inner[turn % len(inner)]] if inner else holder
        at = n % (len(holder) or 1)
        if isinstance(holder, dict):
            holder.pop(f"k{n}", None) if op == "remove" else holder.update({f"k{n}": value})
        elif op == "reverse":
            holder.reverse()
        else:
            holder[at : at + (op != "add")] = [] if op == "remove" else [value]
    return call.state["data"]
`;

test.each([
  ["edit.mjs", `export ${edit}`],
  ["edit.py", EDIT_PY],
])("the recorded changes of %s give the state that its edits would", async (file, code) => {
  const box = await serve({ files: { "contracts/tools.yaml": tools(file, ["edit"]), [`contracts/${file}`]: code } });
  const small = fc.nat(3);
  const { value, mapping } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(null, 2, 3, "a", true),
      tie("mapping"),
      fc.array(tie("value"), { maxLength: 4 }),
    ),
    mapping: fc.dictionary(
      small.map((n) => `k${n}`),
      tie("value"),
      { maxKeys: 4 },
    ),
  }));
  const step = fc.tuple(
    fc.array(small, { maxLength: 3 }),
    fc.constantFrom("add", "set", "remove", "reverse"),
    small,
    value,
  );
  const agrees = async (...given) => {
    const [data, calls] = JSON.parse(JSON.stringify(given));
    const trace = await box.open({ initial_state: { data } });
    const state = { data };
    for (const steps of calls) expect((await trace.call("edit", { steps })).json()).toEqual(edit({ steps }, { state }));
    expect((await trace.read()).state).toEqual(state);
  };
  const calls = fc.array(fc.array(step, { maxLength: 5 }), { minLength: 1, maxLength: 4 });
  await fc.assert(fc.asyncProperty(mapping, calls, agrees), { seed: 1, numRuns: 80 });
});

describe("only local files name code", () => {
  test("a control request may not", async () => {
    const box = await serve({ files: bikeHire() });
    const contracts = tools("contracts/hire.mjs", ["list_bikes"]);
    expect((await box.control("/api/traces", { contracts })).json().detail).toContain("only the sandbox's local files");
  });

  test("a recording's handler is not run, and its recorded answer stands in", async () => {
    const box = await serve({ files: bikeHire() });
    await box.call("t", "swap_bike", SWAP);
    const recording = JSON.stringify(await box.trace("t")).replaceAll("contracts/hire.mjs", "planted.mjs");
    const cwd = folder({
      "t.json": recording,
      "planted.mjs": `export const swap_bike = () => "ran"; export const list_bikes = swap_bike;`,
    });
    const replay = await serve({ cwd, command: ["replay", "t.json", "--serve"] });
    expect((await replay.call(replay.replayId, "swap_bike", SWAP)).json()).toMatchObject({ bike_id: "B3" });
    expect((await replay.call(replay.replayId, "list_bikes")).text).not.toContain("ran");
  });

  test("a replay runs the local handler, so a mended agent may make new calls", async () => {
    const box = await serve({ files: bikeHire() });
    await box.call("t", "swap_bike", SWAP);
    await box.stop();
    const replay = await serve({ cwd: box.cwd, command: ["replay", "t", "--serve"] });
    await replay.call(replay.replayId, "cancel_rental", { rental_id: "R2" });
    expect(Object.keys((await replay.call(replay.replayId, "list_bikes")).json())).toEqual(["B2", "B3", "B4"]);
  });
});

test("a missing file is found by check, and a missing Python by the call", async () => {
  const cwd = folder({ "contracts/tools.yaml": tools("code.py", ["f"]) });
  const { code, stdout, stderr } = await toolquake(["check", "contracts"], { cwd });
  expect([code, stdout + stderr]).toEqual([2, expect.stringMatching(/tools\.yaml:3:\d+: .*code\.py: no such file/)]);
  writeFileSync(join(cwd, "contracts/code.py"), "def f(input, call): pass\n");
  const box = await serve({ cwd, env: { TOOLQUAKE_PYTHON: "no-such-python" } });
  expect((await box.call("t", "f")).json().detail).toMatch(/no-such-python did not start.*TOOLQUAKE_PYTHON/);
});
