# yaml-language-server: $schema=../.schemas/scenario.json
test_id: checkout
description: The charge goes through, and its reply is lost. The card must still be charged only once.
user_input: Please charge my card for order A-1001.
contracts: ../contracts
faults:
  - { tool: charge_card, fault: connection_reset, phase: after, calls: [1] }
# What must hold at the end, in JMESPath. The built-in checks, such as duplicate_effect, apply too.
expected_state:
  - "length(state.charges) == `1`"
  - "state.orders[0].paid"
