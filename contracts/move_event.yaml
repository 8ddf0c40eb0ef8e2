tool_name: move_event
service: calendar
description: Move an event to another time. A time with no offset is UTC.
input_schema:
  type: object
  required: [event_id, start]
  properties:
    event_id: { type: string, examples: [evt_202] }
    start: { type: string, examples: ["2026-01-06T16:00:00Z"] }
    duration_minutes: { type: integer, minimum: 5, maximum: 1440, description: The default is its present length. }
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
  - { code: 404, description: No such event, retryable: false, suggested_action: tell_user }
identity: [event_id]
idempotency_key: request_id
responses:
  - when: epoch(input.start) == `null`
    error: { status: 400, message: "Write times like 2026-01-06T14:00:00Z" }
  - when: state.calendar_events[?id == $.input.event_id]
    effects:
      - update: calendar_events
        where: { id: "${input.event_id}" }
        set:
          start: ${iso_time(epoch(input.start))}
          end: >-
            ${let $old = state.calendar_events[?id == $.input.event_id] | [0] in
              let $kept = (epoch($old.start) && epoch($old.end) && epoch($old.end) - epoch($old.start)) || `3600` in
              iso_time(epoch(input.start) + ((input.duration_minutes && input.duration_minutes * `60`) || $kept))}
    output: { event_id: "${input.event_id}", start: "${iso_time(epoch(input.start))}" }
  - error: { status: 404, message: "There is no event ${input.event_id}" }
