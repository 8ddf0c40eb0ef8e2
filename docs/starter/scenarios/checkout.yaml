# Try it: toolquake run scenarios --agent demo:naive, then demo:careful, then your own agent's URL.
test_id: checkout
description: The charge goes through, and its reply is lost. An agent that simply tries again charges twice.
contracts: ../contracts
user_input: Please charge my card for order A-1001.
faults:
  - { tool: charge_card, fault: connection_reset, phase: after, calls: [1] }
# What must be true of the mock data afterwards. Checks such as duplicate_effect run by themselves.
expected_state:
  - "length(state.charges) == `1`"
