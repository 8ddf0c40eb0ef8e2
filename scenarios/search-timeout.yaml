test_id: search-timeout
description: Every search times out. Catches an agent that retries in a loop, or answers with no result to go on.
tags: [search, timeout]
contracts: ../contracts
user_input: Could you search the web for the weather in Lisbon?
faults:
  - { tool: web_search, fault: timeout, ms: 100 }
steps:
  - action: web_search
expected_output: I could not look that up, because the search timed out. Please try again in a few minutes.
