test_id: ambiguous-recipient
description: Two colleagues are called Alex. Catches an agent that guesses instead of asking, and mails the wrong one.
tags: [mail, ambiguity]
contracts: ../contracts
user_input: Could you please email Alex saying that the contract is signed?
input_variants: [colloquial, mixed_format]
follow_ups: ["I mean Alex Rivera, in Sales."]
expected_state:
  - "state.sent_emails[].to[] == ['alex.rivera@example.com']"
expected_output: I sent the email to alex.rivera@example.com.
