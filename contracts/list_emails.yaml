tool_name: list_emails
service: mailbox
description: List the emails in a folder, oldest first.
input_schema:
  type: object
  properties:
    folder: { enum: [inbox, sent, drafts], default: inbox }
output_schema:
  type: object
  required: [emails, total]
  properties:
    emails: { type: array }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - when: input.folder == 'sent'
    output: { emails: "${state.sent_emails || `[]`}", total: "${length(state.sent_emails || `[]`)}" }
  - when: input.folder == 'drafts'
    output: { emails: "${state.email_drafts || `[]`}", total: "${length(state.email_drafts || `[]`)}" }
  - output: { emails: "${state.inbox || `[]`}", total: "${length(state.inbox || `[]`)}" }
