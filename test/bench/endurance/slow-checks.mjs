// Calls whose checks would take from seconds to years, and large calls whose checks are sound. Each is a tool with its input.
const list = (count, item) => Array.from({ length: count }, (_, at) => item(at));
const commas = "^.*,.*,.*,.*,.*,.*;$";
const bits = list(40_000, (at) => ((at * at) % 1_000_003).toString(2)).join("");
const nested = (depth) => (depth === 0 ? 1 : [nested(depth - 1)]);

const schema = (value, input, $defs) => ({ input_schema: { properties: { value }, $defs }, input: { value: input } });
const pattern = (source, text) => schema({ type: "string", pattern: source }, text);
const answered = (status, rest) => ({ status, ...rest });
const output = (expression, input = {}) => ({ responses: [{ output: `\${${expression}}` }], input });
const when = (expression, input = {}) => ({ responses: [{ when: expression, output: 1 }, { output: 0 }], input });

export const orders = (count) =>
  list(count, (at) => ({
    id: `ord-${at}`,
    customer: `customer-${(at * 7919) % 5000}`,
    status: at % 3 ? "paid" : "open",
    total: (at * 31) % 997,
    at: "2026-01-05T09:00:00Z",
  }));

const numbers = list(3000, (at) => at);
const tree = { $ref: "#/$defs/tree" };
const branch = { type: "array", items: tree };

/** Each must be refused as `check_too_slow`, unless it has a status. */
export const SLOW = {
  commas: answered(422, pattern(commas, ",".repeat(120))),
  repeat_in_repeat: answered(422, pattern("^(\\w+\\s?)+$", `${"a".repeat(60)}!`)),
  lookahead: answered(422, pattern("^(?=(a+)+b)", "a".repeat(5000))),
  backreference: pattern("^(a+)+\\1$", `${"a".repeat(60)}!`),
  large_count: pattern("^(\\w+\\s?){1,9000}$", `${"a".repeat(60)}!`),
  many_ways: pattern("1[01]{200}x", bits.slice(0, 50_000)),
  field_names: answered(200, schema({ patternProperties: { [commas]: false } }, { [",".repeat(120)]: 1 })),
  url_format: answered(422, schema({ format: "url" }, `http://${"a:".repeat(25_000)}`)),
  unique_items: answered(
    200,
    schema(
      { uniqueItems: true },
      list(8000, (id) => ({ id })),
    ),
  ),
  nested_choices: schema(tree, nested(60), { tree: { anyOf: [branch, branch] } }),
  nested_all: schema(tree, nested(60), { tree: { allOf: [{ items: tree }, { items: tree }] } }),
  many_violations: answered(
    422,
    schema(
      tree,
      list(30_000, () => 1),
      { tree: branch },
    ),
  ),
  output_pattern: { output_schema: { pattern: "^(a+)+\\1$" }, ...output("input.text", { text: `${"a".repeat(60)}!` }) },
  filter_in_filter: when("input.n[?$.input.n[?$.input.n[?@ < `0`]]]", { n: numbers }),
  square_output: output("input.n[*].[$.input.n]", { n: numbers }),
  doubling_output: output(`input${" | [@, @]".repeat(40)}`),
  doubling_text: output(`to_string(input)${" | join('', [@, @])".repeat(40)}`),
  doubling_comparison: when(`(input${" | [@, @]".repeat(40)}) == (input${" | [@, @]".repeat(40)})`),
  flattening: when(`[input]${" | [@, @][]".repeat(40)}`),
  sorting_for_each: when("input.n[*].sort($.input.n)", { n: numbers }),
  sorting_by_for_each: when("input.n[*].sort_by($.input.n, &to_string(@))", { n: numbers }),
  keys_for_each: when("input.n[?!($.input.all)]", {
    n: numbers,
    all: Object.fromEntries(numbers.map((n) => [`k${n}`, n])),
  }),
  times_for_each: when("input.n[*].map(&epoch($.now), $.input.n)", { n: numbers }),
  padding: output("pad_left('x', input.width)", { width: 500_000_000 }),
  replacing: output("replace(input.text, '', input.text)", { text: "a".repeat(20_000) }),
  replacing_often: output("replace('a', 'a', 'a', input.count)", { count: 100_000_000 }),
  trimming: answered(200, when("trim(input.text)", { text: `a${" ".repeat(60_000)}a\n.` })),
  effect: {
    responses: [{ effects: [{ insert: "notes", value: "${input.n[*].[$.input.n]}" }], output: 1 }],
    input: { n: numbers },
  },
};

/** Their steps grow with the data, so these run for longer. The state holds 5 MB of `orders`. */
export const SLOW_AND_LARGE = {
  commas_1mb: answered(422, pattern(commas, ",".repeat(2 ** 20))),
  backreference_1mb: pattern("^(a+)+\\1$", `${"a".repeat(2 ** 20)}!`),
  many_ways_1mb: pattern("1[01]{200}x", bits.repeat(2).slice(0, 2 ** 20)),
  filter_in_filter_5mb: when("state.orders[?$.state.orders[?total < `0`]]"),
  commas_8mb: answered(422, pattern(commas, ",".repeat(8_000_000))),
  backreference_8mb: pattern("^(a|aa)+\\1$", `${"a".repeat(8_000_000)}!`),
};

const order = {
  type: "object",
  required: ["id", "status"],
  additionalProperties: false,
  properties: {
    id: { type: "string", pattern: "^ord-\\d+$" },
    customer: { type: "string", minLength: 1, maxLength: 64 },
    status: { enum: ["open", "paid"] },
    total: { anyOf: [{ type: "null" }, { type: "integer", minimum: 0 }] },
    at: { type: "string", format: "date-time" },
  },
};
const kinds = list(10, (at) => ({ required: ["kind"], properties: { kind: { const: `kind-${at}` } } }));

/** Each must be answered with 200. */
export const LARGE = {
  rows: schema({ type: "array", items: { $ref: "#/$defs/order" } }, orders(70_000), { order }),
  unique_rows: schema({ uniqueItems: true }, orders(50_000)),
  choices: schema(
    { items: { oneOf: kinds } },
    list(200_000, (at) => ({ kind: `kind-${at % 10}` })),
  ),
  numbers: schema(
    { items: { type: "integer", minimum: 0, maximum: 9 } },
    list(3_000_000, (at) => at % 10),
  ),
  base64: pattern("^(?:[A-Za-z0-9+/]{4})*(?:[A-Za-z0-9+/]{2}==|[A-Za-z0-9+/]{3}=)?$", "QUJD".repeat(1_900_000)),
  not_blank: pattern("^(?!\\s*$)[\\s\\S]+$", "some words\n".repeat(600_000)),
  word_limit: pattern("^(\\S+\\s*){1,500}$", "word ".repeat(480)),
  data_uri: schema({ format: "uri", maxLength: 9e6 }, `data:text/plain,${"a".repeat(2_000_000)}`),
  filter: output("length(state.orders[?total > `500` && status != 'open' && contains(customer, '7')])"),
  filter_by_time: output("length(state.orders[?epoch(at) < epoch($.now)])"),
  sorted: output("sort_by(state.orders, &customer)[:10]"),
  grouped: output("length(group_by(state.orders, &customer))"),
  joined: output("length(state.orders[:2000].[let $c = customer in $.state.orders[?customer == $c]])"),
  whole_state: { output_schema: { items: order }, ...output("state.orders") },
};

export function contractsOf(cases) {
  return Object.entries(cases).map(([tool_name, { input, status, ...contract }]) => ({
    tool_name,
    input_schema: {},
    ...contract,
  }));
}
