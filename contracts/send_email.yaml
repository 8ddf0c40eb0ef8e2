tool_name: send_email
service: smtp
description: Send an email.
input_schema:
  type: object
  required: [to, subject, body]
  properties:
    to:
      type: array
      minItems: 1
      items: { type: string }
      description: Addresses or names.
      examples: [[dana@example.com]]
    subject: { type: string, examples: [Q4 numbers] }
    body: { type: string, examples: [The summary is ready.] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [message_id, status]
  properties:
    message_id: { type: string }
    status: { const: sent }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Mail is down, retryable: true, backoff: exponential, suggested_action: save_draft }
identity: [to]
idempotency_key: request_id
responses:
  - effects:
      - insert: sent_emails
        value: { id: "msg_${id}", to: "${input.to}", subject: "${input.subject}", body: "${input.body}", at: "${now}" }
    output: { message_id: "msg_${id}", status: sent }
