tool_name: find_contacts
service: directory
description: Find colleagues by any part of their name.
input_schema:
  type: object
  required: [name]
  properties:
    name: { type: string, minLength: 1, examples: [Dana] }
output_schema:
  type: object
  required: [contacts, total]
  properties:
    contacts:
      type: array
      items:
        type: object
        required: [name, email]
        properties:
          name: { type: string }
          email: { type: string }
          team: { type: string }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
responses:
  - output: >-
      ${let $found = state.contacts[?contains(lower(name), lower($.input.name))] || `[]` in
        {contacts: $found, total: length($found)}}
