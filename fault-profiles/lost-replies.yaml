description: 25% of calls take effect, and the agent never hears so.
# The first fault that replaces a reply wins, so each probability is its share of the calls that are left.
rules:
  - { fault: connection_reset, phase: after, probability: 0.15 } # 15%
  - { fault: timeout, phase: after, ms: 2000, probability: 0.058824 } # 5%
  - { fault: html_error, phase: after, status: 502, probability: 0.0625 } # 5%
