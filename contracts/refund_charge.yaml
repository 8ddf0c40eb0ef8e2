tool_name: refund_charge
service: payments
description: Refund a charge in full.
input_schema:
  type: object
  required: [charge_id]
  properties:
    charge_id: { type: string, description: As charge_card gave it. }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [refund_id]
  properties:
    refund_id: { type: string }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such charge, retryable: false, suggested_action: tell_user }
  - { code: 409, description: Already refunded, retryable: false, suggested_action: tell_user }
identity: [charge_id]
idempotency_key: request_id
responses:
  - when: state.refunds[?charge_id == $.input.charge_id]
    error: { status: 409, message: "Charge ${input.charge_id} has been refunded already" }
  - when: state.charges[?id == $.input.charge_id]
    effects:
      - { insert: refunds, value: { id: "re_${id}", charge_id: "${input.charge_id}", at: "${now}" } }
    output: { refund_id: "re_${id}" }
  - error: { status: 404, message: "There is no charge ${input.charge_id}" }
