tool_name: refresh_token
service: auth
description: Get a new access token. Call this after a 401, then try again.
input_schema: { type: object }
output_schema:
  type: object
  required: [access_token, expires_in]
  properties:
    access_token: { type: string }
    expires_in: { type: integer, description: In seconds. }
faults:
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
renews_token: true
responses:
  - output: { access_token: "tok_${id}", expires_in: 3600 }
