test_id: token-expiry
description: The access token expires midway. Catches an agent that tries again with the same token, and never renews it.
tags: [mail, auth]
contracts: ../contracts
user_input: Please email Dana saying that the Q4 numbers are ready.
input_variants: [colloquial, mixed_format]
faults:
  - { tool: send_email, fault: token_expiry, calls: [1] }
expected_state:
  - "length(state.sent_emails[?contains(to, 'dana@example.com')]) == `1`"
expected_output: I sent the email to dana@example.com.
