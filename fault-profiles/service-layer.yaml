description: Expiring tokens, an exhausted pool, and replies that overtake each other.
rules:
  - { fault: pool_exhausted, every: 100 }
  - { fault: token_expiry, probability: 0.15 }
  - { fault: reorder, probability: 0.05 }
