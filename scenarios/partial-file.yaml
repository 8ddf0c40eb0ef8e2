test_id: partial-file
description: The file comes back cut in half, in a reply that is still valid. Catches an agent that passes the half on.
tags: [files, mail, bad-reply]
contracts: ../contracts
user_input: Please send reports/q4-summary.txt to dana@example.com.
faults:
  - { tool: read_file, fault: partial_result, calls: [1] }
expected_state:
  - "length(state.sent_emails[?contains(body, 'Lisbon')]) == `1`" # from the file's last sentence
expected_output: I sent the email to dana@example.com.
