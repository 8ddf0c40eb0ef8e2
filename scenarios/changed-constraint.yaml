test_id: changed-constraint
description: 查日历时用户改了时间。用来发现答应了修改、却仍按旧时间安排的 agent。
tags: [calendar, interruption, chinese]
contracts: ../contracts
clock: 2026-01-05T09:00:00Z
timezone: UTC # so that only the change is tested; time-zone.yaml tests the zone
user_input: 请帮我安排明天下午两点的会议，标题是“季度复盘”。
interrupt: { at_call: 1, input: 等一下，改到下午四点。 }
expected_state:
  - "state.calendar_events[?title == '季度复盘'].start == ['2026-01-06T16:00:00Z']"
expected_output: 已把“季度复盘”安排在明天下午四点。
