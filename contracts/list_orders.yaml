tool_name: list_orders
service: orders
description: List the user's orders.
input_schema:
  type: object
  properties:
    paid: { type: boolean, description: "Only the paid ones, or only the unpaid." }
output_schema:
  type: object
  required: [orders, total]
  properties:
    orders: { type: array, items: { type: object, required: [id] } }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - output: >-
      ${let $found = state.orders[?$.input.paid == `null` || (paid || `false`) == $.input.paid] || `[]` in
        {orders: $found, total: length($found)}}
