tool_name: read_file
service: files
description: Read a text file.
input_schema:
  type: object
  required: [path]
  properties:
    path: { type: string, examples: [reports/q4-summary.txt] }
output_schema:
  type: object
  required: [content, characters]
  properties:
    content: { type: string }
    characters: { type: integer, description: The length of the whole file. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such file, retryable: false, suggested_action: tell_user }
identity: [path]
responses:
  - when: state.files[?path == $.input.path]
    output: >-
      ${state.files[?path == $.input.path] | [0].{content: content || '', characters: length(content || '')}}
  - error: { status: 404, message: "There is no file ${input.path}" }
