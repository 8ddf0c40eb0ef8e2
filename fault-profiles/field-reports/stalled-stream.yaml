# A stalled stream hangs the client: one SSE reply stops halfway.
# Reported in modelcontextprotocol/python-sdk#1811
rules:
  - { fault: stalled_body, times: 1 }
