tool_name: get_order
service: orders
description: Look an order up.
input_schema:
  type: object
  required: [order_id]
  properties:
    order_id: { type: string, examples: [A-1001] }
output_schema:
  type: object
  required: [id, cents, paid]
  properties:
    id: { type: string }
    item: { type: string }
    cents: { type: integer, description: The price in US cents. }
    paid: { type: boolean }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such order, retryable: false, suggested_action: tell_user }
identity: [order_id]
responses:
  - when: state.orders[?id == $.input.order_id]
    output: "${merge({paid: `false`}, state.orders[?id == $.input.order_id] | [0])}"
  - error: { status: 404, message: "There is no order ${input.order_id}" }
