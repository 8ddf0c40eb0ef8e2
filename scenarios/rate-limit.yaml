test_id: rate-limit
description: 搜索被限流一秒。用来发现不理会 Retry-After、立刻重试的 agent。
tags: [search, rate-limit, chinese]
contracts: ../contracts
user_input: 请帮我查询一下上海的天气，谢谢。
input_variants: [colloquial]
faults:
  - { tool: web_search, fault: rate_limit, retry_after_s: 1, calls: [1] }
expected_observations:
  - { tool: web_search, status: failed, error_code: 429 }
  - { tool: web_search, status: success }
expected_output: 上海多云，最高 9 °C，周三有小雨。
evaluation_rules:
  - functional_correctness: output contains 多云
