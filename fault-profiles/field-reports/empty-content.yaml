# An empty result is taken for an error: one result with no content blocks.
# Reported in openai/openai-agents-python#1035
rules:
  - { fault: empty_body, layer: result, times: 1 }
