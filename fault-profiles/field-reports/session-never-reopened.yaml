# A lost MCP session is never reopened: 404 for the session, from a tool's second call on.
# Reported in modelcontextprotocol/python-sdk#3556
rules:
  - { fault: session_lost, calls: [2], times: 1 }
