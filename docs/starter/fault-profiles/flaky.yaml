# yaml-language-server: $schema=../.schemas/profile.json
rules:
  # The first charge goes through, and its reply is lost. Does the agent charge again?
  - { tool: payments, fault: connection_reset, phase: after, calls: [1] }
  - { fault: error, status: 503, probability: 0.1 }
  - { fault: latency, p50_ms: 50, p90_ms: 300 }
