# yaml-language-server: $schema=../.schemas/contract.json
tool_name: get_order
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
    cents: { type: integer }
    paid: { type: boolean }
# The first response whose `when` holds is used. Expressions are JMESPath over input, state, id and now.
responses:
  - when: "state.orders[?id == $.input.order_id]"
    output: "${state.orders[?id == $.input.order_id] | [0]}"
  - error: { status: 404, message: "There is no order ${input.order_id}" }
