tool_name: save_draft
service: mailbox # not smtp, so drafts can be saved while sending is down
description: Save an email as a draft, without sending it. Any part may be left out.
input_schema:
  type: object
  properties:
    to: { type: [array, string], items: { type: string }, examples: [[dana@example.com]] }
    subject: { type: string, examples: [Q4 numbers] }
    body: { type: string, examples: [The summary is ready.] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [draft_id, status]
  properties:
    draft_id: { type: string }
    status: { const: saved }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
identity: [to]
idempotency_key: request_id
responses:
  - effects:
      - insert: email_drafts
        value:
          id: draft_${id}
          to: "${to_array(input.to || `[]`)}"
          subject: "${input.subject || ''}"
          body: "${input.body || ''}"
          at: ${now}
    output: { draft_id: "draft_${id}", status: saved }
