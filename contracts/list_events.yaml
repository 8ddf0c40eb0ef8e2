tool_name: list_events
service: calendar
description: List the calendar's events, or those that overlap a span of time. A time with no offset is UTC.
input_schema:
  type: object
  properties:
    from: { type: string, examples: ["2026-01-06T00:00:00Z"] }
    to: { type: string, examples: ["2026-01-07T00:00:00Z"] }
output_schema:
  type: object
  required: [events, total]
  properties:
    events:
      type: array
      items: { type: [object, string], description: "An event with id, title, start and end, or a line of text." }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 400, description: A time cannot be read, retryable: false, suggested_action: fix_arguments }
responses:
  - when: (input.from && epoch(input.from) == `null`) || (input.to && epoch(input.to) == `null`)
    error: { status: 400, message: "Write times like 2026-01-06T14:00:00Z" }
  # An event that is plain text begins with its time, with an offset (25 characters) or without (16).
  - output: >-
      ${let $span = {from: epoch(input.from), to: epoch(input.to)} in
        let $found = state.calendar_events[?
          let $start = epoch(start) || epoch(to_string(@)[0:25]) || epoch(to_string(@)[0:16]) in
          (!($span.to) || $start < $span.to) &&
          (!($span.from) || ($start && (epoch(end) || $start + `3600`) > $span.from))] || `[]` in
        {events: $found, total: length($found)}}
