# yaml-language-server: $schema=../.schemas/contract.json
tool_name: charge_card
service: payments
description: Charge an order to the card on file.
input_schema:
  type: object
  required: [order_id, cents]
  properties:
    order_id: { type: string }
    cents: { type: integer, minimum: 1 }
    request_id: { type: string, description: "Send the same one when you retry, and the card is charged once." }
output_schema:
  type: object
  required: [charge_id]
  properties:
    charge_id: { type: string }
# The errors that the tool declares, and what a client should do about each.
faults:
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 402, description: Declined, retryable: false, suggested_action: tell_user }
identity: [order_id]
idempotency_key: request_id
responses:
  - when: "input.cents > `100000`"
    error: { status: 402, message: Declined }
  - effects:
      - {
          insert: charges,
          value: { id: "ch_${id}", order_id: "${input.order_id}", cents: "${input.cents}", at: "${now}" },
        }
      - { update: orders, where: { id: "${input.order_id}" }, set: { paid: true } }
    output: { charge_id: "ch_${id}" }
