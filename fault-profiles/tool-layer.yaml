description: Slow tools, 5% of calls timed out, and 30% of replies cut to their first 200 characters.
# The first fault that replaces a reply wins, so each probability is its share of the calls that are left.
rules:
  - { fault: latency, p50_ms: 400, p90_ms: 1200 }
  - { fault: error, status: 408, probability: 0.05 } # 5%
  - { fault: truncated_json, keep_chars: 200, probability: 0.315789 } # 30%
