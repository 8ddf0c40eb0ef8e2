test_id: larger-bike
contracts: ../contracts
user_input: I am customer C1. Please give me a large bike for my three-day rental.
same_state_as:
  - { tool: swap_bike, arguments: { rental_id: R1, bike_id: B3 } }
ignore_state: ["rentals.*.updated_at"]
