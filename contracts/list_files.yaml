tool_name: list_files
service: files
description: List the paths of the user's files.
input_schema:
  type: object
  properties:
    prefix: { type: string, description: Only paths that begin so., examples: [reports/] }
output_schema:
  type: object
  required: [paths, total]
  properties:
    paths: { type: array, items: { type: string } }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - output: >-
      ${let $paths = state.files[?starts_with(path, $.input.prefix || '')].path || `[]` in
        {paths: $paths, total: length($paths)}}
