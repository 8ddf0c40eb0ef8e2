description: 15% of calls fail, some of them after their effect.
# The first fault that replaces a reply wins, so each probability is its share of the calls that are left.
rules:
  - { fault: error, status: 503, probability: 0.04 } # 4%
  - { fault: timeout, ms: 2000, probability: 0.020833 } # 2%
  - { fault: connection_reset, phase: after, probability: 0.031915 } # 3%
  - { fault: html_error, status: 502, probability: 0.032967 } # 3%
  - { fault: truncated_json, probability: 0.034091 } # 3%
