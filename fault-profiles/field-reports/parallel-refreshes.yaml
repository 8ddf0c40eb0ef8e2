# Parallel refreshes destroy good credentials: the token expires, and a refresh token works only once.
# Reported in google-gemini/gemini-cli#29048
rules:
  - { fault: token_expiry, times: 1 }
  - { tool: oauth_token, fault: latency, ms: 500 } # so that the two refreshes overlap
