tool_name: write_file
service: files
description: Create a text file, or replace its content.
input_schema:
  type: object
  required: [path, content]
  properties:
    path: { type: string, minLength: 1, examples: [notes/ideas.md] }
    content: { type: string, examples: [Ask Priya about the new logo.] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [path, created]
  properties:
    path: { type: string }
    created: { type: boolean, description: False where the file was there already. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
identity: [path]
idempotency_key: request_id
responses:
  - when: state.files[?path == $.input.path]
    effects:
      - { update: files, where: { path: "${input.path}" }, set: { content: "${input.content}" } }
    output: { path: "${input.path}", created: false }
  - effects:
      - { insert: files, value: { path: "${input.path}", content: "${input.content}" } }
    output: { path: "${input.path}", created: true }
