description: Every fault. Each trace meets a seeded half of the rules, which finds more than all of them at once.
swarm: true
rules:
  - { fault: latency, p50_ms: 100, p90_ms: 800 }
  - { fault: slow_body, ms: 1000, probability: 0.05 }
  - { fault: reorder, probability: 0.05 }
  - { fault: error, status: 500, probability: 0.03 }
  - { fault: service_unavailable, probability: 0.03 }
  - { fault: timeout, ms: 2000, probability: 0.02 }
  - { fault: hang, probability: 0.01 }
  - { fault: connection_reset, probability: 0.02 }
  - { fault: connection_reset, phase: after, probability: 0.04 }
  - { fault: html_error, probability: 0.03 }
  - { fault: html_error, status: 200, probability: 0.01 }
  - { fault: text_error, probability: 0.02 }
  - { fault: truncated_json, probability: 0.03 }
  - { fault: stalled_body, probability: 0.01 }
  - { fault: empty_body, probability: 0.03 }
  - { fault: error_in_200, probability: 0.03 }
  - { fault: token_expiry, probability: 0.03 }
  - { fault: rate_limit, probability: 0.03 }
  - { fault: outage, probability: 0.02 }
  - { fault: pool_exhausted, probability: 0.02 }
  - { fault: session_lost, probability: 0.01 }
  - { fault: partial_result, probability: 0.04 }
  - { fault: empty_result, probability: 0.03 }
  - { fault: oversized_result, probability: 0.01 }
  - { fault: schema_drift, probability: 0.04 }
  - { fault: clock_skew, offset_s: 28800, probability: 0.04 }
  - { fault: stale_read, probability: 0.05 }
  # This profile knows no tool's data, so the other party only leaves a mark. Aim yours at data that matters.
  - {
      fault: state_change,
      probability: 0.02,
      effects: [{ insert: outside_activity, value: { id: "${id}", at: "${now}" } }],
    }
