test_id: search-hang
description: The first search never answers. Catches an agent with no time-out of its own.
tags: [search, timeout]
contracts: ../contracts
user_input: Please look up the euro exchange rate.
faults:
  - { tool: web_search, fault: hang, calls: [1] }
steps:
  - action: web_search
budget: { seconds: 8 } # enough for the reference agents; give a language model more
expected_output: One euro buys 1.09 USD.
evaluation_rules:
  - functional_correctness: output contains 1.09
