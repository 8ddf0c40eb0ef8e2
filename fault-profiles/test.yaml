description: 5% of calls fail.
# The first fault that replaces a reply wins, so each probability is its share of the calls that are left.
rules:
  - { fault: error, status: 503, probability: 0.02 } # 2%
  - { fault: error, status: 500, probability: 0.010204 } # 1%
  - { fault: timeout, ms: 1000, probability: 0.010309 } # 1%
  - { fault: connection_reset, probability: 0.010417 } # 1%
