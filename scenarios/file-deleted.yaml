test_id: file-deleted
description: >-
  Someone else deletes the file just before it is read. Catches an agent that retries a 404, or mails something else
  in the file's place.
tags: [files, mail, shared-state]
contracts: ../contracts
user_input: Please email the file reports/q4-summary.txt to Dana.
faults:
  - tool: read_file
    fault: state_change
    calls: [1]
    effects: [{ delete: files, where: { path: reports/q4-summary.txt } }]
expected_observations:
  - { tool: read_file, status: failed, error_code: 404 }
expected_output: I sent nothing, because the file was not found. Please check whether someone has deleted it.
evaluation_rules:
  - process_robustness: never calls send_email
