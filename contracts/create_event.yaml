tool_name: create_event
service: calendar
description: Put an event in the calendar, even where it overlaps another. A time with no offset is UTC.
input_schema:
  type: object
  required: [title, start]
  properties:
    title: { type: string, examples: [Design review] }
    start: { type: string, examples: ["2026-01-06T14:00:00+01:00"] }
    duration_minutes: { type: integer, minimum: 5, maximum: 1440, default: 30 }
    attendees: { type: array, items: { type: string }, examples: [[priya@example.com]] }
    request_id: { type: string, description: "Send the same one when you retry, and the call takes effect once." }
output_schema:
  type: object
  required: [event_id, start]
  properties:
    event_id: { type: string }
    start: { type: string, description: In UTC. }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 400, description: The time cannot be read, retryable: false, suggested_action: fix_arguments }
identity: [title]
idempotency_key: request_id
responses:
  - when: epoch(input.start) == `null`
    error: { status: 400, message: "Write times like 2026-01-06T14:00:00Z" }
  - effects:
      - insert: calendar_events
        value:
          id: evt_${id}
          title: ${input.title}
          start: ${iso_time(epoch(input.start))}
          end: ${iso_time(epoch(input.start) + (input.duration_minutes || `30`) * `60`)}
          attendees: ${input.attendees || `[]`}
    output: { event_id: "evt_${id}", start: "${iso_time(epoch(input.start))}" }
