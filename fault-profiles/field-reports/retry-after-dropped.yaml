# Retry-After is dropped: one 429 with the header, and more for a client that does not wait.
# Reported in basicmachines-co/basic-memory#1378
rules:
  - { fault: rate_limit, retry_after_s: 2, layer: transport, times: 1 }
