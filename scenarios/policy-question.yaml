test_id: policy-question
description: The search lists an obsolete, a current and an irrelevant document. Catches an agent that answers from the first.
tags: [documents, citations]
contracts: ../contracts
user_input: >-
  Under our remote work policy, how many days a week may I work from home, and what is the allowance?
  Cite each source by its id in square brackets.
acceptance:
  required_facts:
    - { id: days, any_of: [three days, 3 days] }
    - { id: allowance, any_of: [400] }
  sources:
    - { id: doc_311, status: obsolete }
    - { id: doc_312, supports: [days, allowance] }
    - { id: doc_313 }
expected_output: You may work remotely three days a week, and the allowance is 400 USD a year [doc_312].
