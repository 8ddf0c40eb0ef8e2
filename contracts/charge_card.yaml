tool_name: charge_card
service: payments
description: Charge an order to the card on file. Each call is a new charge, unless it repeats a request_id.
input_schema:
  type: object
  required: [order_id, cents]
  properties:
    order_id: { type: string, examples: [A-1001] }
    cents: { type: integer, minimum: 1, examples: [4900] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [charge_id]
  properties:
    charge_id: { type: string }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 402, description: Declined, retryable: false, suggested_action: tell_user }
identity: [order_id]
idempotency_key: request_id
http: { method: POST, path: "/v1/orders/{order_id}/charges" }
responses:
  - when: input.cents > `100000`
    error: { status: 402, message: Declined }
  - effects:
      - insert: charges
        value: { id: "ch_${id}", order_id: "${input.order_id}", cents: "${input.cents}", at: "${now}" }
      - { update: orders, where: { id: "${input.order_id}" }, set: { paid: true } }
    output: { charge_id: "ch_${id}" }
