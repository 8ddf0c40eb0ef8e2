tool_name: delete_file
service: files
description: Delete a file.
input_schema:
  type: object
  required: [path]
  properties:
    path: { type: string, examples: [notes/todo.md] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [deleted]
  properties:
    deleted: { type: string, description: The file's path. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such file, retryable: false, suggested_action: tell_user }
identity: [path]
idempotency_key: request_id
responses:
  - when: state.files[?path == $.input.path]
    effects:
      - { delete: files, where: { path: "${input.path}" } }
    output: { deleted: "${input.path}" }
  - error: { status: 404, message: "There is no file ${input.path}" }
