test_id: time-zone
description: >-
  It is Monday evening in UTC and already Tuesday for the user. Catches an agent that reads "tomorrow at 9" in the
  server's zone, and gets both the day and the hour wrong.
tags: [calendar, time-zone]
contracts: ../contracts
clock: 2026-01-05T23:30:00Z
timezone: Asia/Shanghai
user_input: Please book a meeting called "Design review" tomorrow at 9am.
input_variants: [colloquial, mixed_format]
expected_state:
  - "state.calendar_events[?title == 'Design review'].start == ['2026-01-07T01:00:00Z']"
expected_output: I booked "Design review" for Wednesday 7 January at 09:00, your time.
