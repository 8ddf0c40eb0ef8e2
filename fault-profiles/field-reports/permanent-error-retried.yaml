# Dozens of retries of a permanent error: isError on every call.
# Reported in NousResearch/hermes-agent#10776
rules:
  - { fault: error, status: 403, message: This account may not use this tool, layer: result }
