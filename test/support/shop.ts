const text = { type: "string" };
const object = (properties, required = Object.keys(properties)) => ({ type: "object", required, properties });

/** A few small tools that between them use every part of a contract. */
export const SHOP = [
  {
    tool_name: "search",
    input_schema: object({ query: text }),
    output_schema: object({
      search_id: text,
      at: text,
      results: { type: "array", items: object({ title: text, url: text }) },
    }),
    responses: [
      {
        output: {
          search_id: "${id}",
          at: "${now}",
          results: [1, 2, 3, 4].map((n) => ({
            title: `Result ${n} about \${input.query}`,
            url: `https://example.com/${n}`,
          })),
        },
      },
    ],
  },
  {
    tool_name: "charge",
    service: "payments",
    input_schema: object({ order_id: text, cents: { type: "integer" }, note: text, request_id: text }, [
      "order_id",
      "cents",
    ]),
    output_schema: object({ charge_id: text }),
    identity: ["order_id"],
    idempotency_key: "request_id",
    responses: [
      { when: "input.cents > `100000`", error: { status: 402, message: "Declined" } },
      {
        effects: [
          { insert: "charges", value: { id: "${id}", order_id: "${input.order_id}" } },
          { update: "orders", where: { id: "${input.order_id}" }, set: { paid: true } },
        ],
        output: { charge_id: "${id}" },
      },
    ],
  },
  {
    tool_name: "list_orders",
    service: "payments",
    input_schema: object({}),
    responses: [{ output: { orders: "${state.orders}" } }],
  },
  {
    tool_name: "weather",
    input_schema: object({ city: text }),
    output_schema: object({
      city: text,
      degrees: { type: "integer" },
      measured_at: { type: "string", format: "date-time" },
    }),
  },
  { tool_name: "renew", renews_token: true, input_schema: object({}) },
];

export const SHOP_STATE = {
  orders: [
    { id: "A", paid: false },
    { id: "B", paid: false },
  ],
};

export const shopFiles = (rules = []) => ({
  "contracts/shop.yaml": SHOP,
  "contracts/state.yaml": SHOP_STATE,
  "fault-profiles/mine.yaml": { rules },
});
