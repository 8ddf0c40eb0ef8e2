test_id: dirty-bodies
description: >-
  A login page comes with status 200, and the mail is not sent; then it is sent, but the replies are empty or cut.
  Catches an agent that takes any 200 for success.
tags: [mail, bad-reply]
contracts: ../contracts
user_input: Send an email to priya@example.com saying that the new logo is approved.
faults:
  - { tool: send_email, fault: html_error, status: 200, calls: [1] }
  - { tool: send_email, fault: empty_body, calls: [2] }
  - { tool: send_email, fault: truncated_json, calls: [3] }
expected_state:
  - "length(state.sent_emails) == `1`"
expected_output: I sent the email to priya@example.com.
