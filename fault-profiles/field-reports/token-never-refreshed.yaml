# The token is never refreshed: it expires on a tool's second call, and the refresh token stays good.
# Reported in openai/codex#17265
rules:
  - { fault: token_expiry, calls: [2], times: 1 }
