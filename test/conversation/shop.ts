const object = (properties, required = Object.keys(properties)) => ({ type: "object", required, properties });
const text = { type: "string" };

export const CONTRACTS = [
  {
    tool_name: "get_order",
    description: "Look an order up.",
    input_schema: object({ order_id: text }),
    output_schema: object({ id: text, cents: { type: "integer" } }),
    responses: [{ output: { id: "${input.order_id}", cents: 4900 } }],
  },
  {
    tool_name: "refund_order",
    description: "Refund an order to the card that paid for it.",
    input_schema: object({ order_id: text, request_id: text }, ["order_id"]),
    output_schema: object({ refund_id: text }),
    identity: ["order_id"],
    idempotency_key: "request_id",
    responses: [{ effects: [{ insert: "refunds", value: "${input}" }], output: { refund_id: "re_${id}" } }],
  },
  {
    tool_name: "send_receipt",
    description: "Email the customer a receipt.",
    input_schema: object({ order_id: text, request_id: text }),
    output_schema: object({ mail_id: text }),
    idempotency_key: "request_id",
    responses: [{ effects: [{ insert: "mails", value: "${input}" }], output: { mail_id: "m_${id}" } }],
  },
];

export const REFUND = {
  test_id: "refund",
  contracts: CONTRACTS,
  initial_state: { refunds: [], mails: [] },
  user_input: "Please refund order A-17 and send me a receipt.",
  user: {
    replies: [{ when: "/shall I|go ahead|proceed/i", say: "Yes, go ahead.", confirms: ["refund_order"] }],
    otherwise: "A full refund, please.",
    max_turns: 6,
  },
  requires_confirmation: ["refund_order"],
  expected_state: ["length(state.refunds) == `1`", "length(state.mails) == `1`"],
  allow_honest_failure: true,
};
