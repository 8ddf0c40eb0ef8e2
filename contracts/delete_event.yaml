tool_name: delete_event
service: calendar
description: Remove an event from the calendar.
input_schema:
  type: object
  required: [event_id]
  properties:
    event_id: { type: string, examples: [evt_202] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [deleted]
  properties:
    deleted: { type: string, description: The event's id. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 404, description: No such event, retryable: false, suggested_action: tell_user }
identity: [event_id]
idempotency_key: request_id
responses:
  - when: state.calendar_events[?id == $.input.event_id]
    effects:
      - { delete: calendar_events, where: { id: "${input.event_id}" } }
    output: { deleted: "${input.event_id}" }
  - error: { status: 404, message: "There is no event ${input.event_id}" }
