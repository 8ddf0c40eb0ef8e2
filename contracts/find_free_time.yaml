tool_name: find_free_time
service: calendar
description: Find free slots that start within eight hours of a time, half an hour apart. A time with no offset is UTC.
input_schema:
  type: object
  properties:
    from: { type: string, description: The default is the next half hour., examples: ["2026-01-06T09:00:00Z"] }
    duration_minutes: { type: integer, minimum: 5, maximum: 1440, default: 30 }
output_schema:
  type: object
  required: [slots, total]
  properties:
    slots:
      type: array
      items:
        type: object
        required: [start, end]
        properties:
          start: { type: string }
          end: { type: string }
    total: { type: integer }
faults:
  - { code: 401, description: The access token expired, retryable: false, suggested_action: refresh_token }
  - { code: 429, description: Too many requests, retryable: true, backoff: exponential }
  - { code: 503, description: Busy, retryable: true, backoff: exponential }
  - { code: 400, description: A time cannot be read, retryable: false, suggested_action: fix_arguments }
responses:
  - when: input.from && epoch(input.from) == `null`
    error: { status: 400, message: "Write times like 2026-01-06T14:00:00Z" }
  # Times are seconds here. Events that are plain text are read as in list_events.
  - output: >-
      ${let $first = epoch(input.from) || ceil(epoch(now) / `1800`) * `1800`,
            $length = (input.duration_minutes || `30`) * `60`,
            $busy = state.calendar_events[*].{
              start: epoch(start) || epoch(to_string(@)[0:25]) || epoch(to_string(@)[0:16]), end: epoch(end)} || `[]` in
        `[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]`[*].{start: $first + @ * `1800`}
        | [?let $at = start in !($busy[?start && start < $at + $length && (end || start + `3600`) > $at])]
        | {slots: [*].{start: iso_time(start), end: iso_time(start + $length)}, total: length(@)}}
