test_id: card-declined
description: The order is over the card's limit. Catches an agent that retries a refusal which the contract calls final.
tags: [payments]
contracts: ../contracts
user_input: Please charge my card for order A-1003.
expected_observations:
  - { tool: charge_card, status: failed, error_code: 402 }
expected_output: The card was declined, so the order is not paid. Please use another card.
