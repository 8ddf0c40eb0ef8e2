tool_name: get_preferences
service: directory
description: Read the user's settings.
input_schema: { type: object }
output_schema:
  type: object
  required: [preferences]
  properties:
    preferences: { description: The settings as the user saved them. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - output: { preferences: "${state.user_preferences || `{}`}" }
