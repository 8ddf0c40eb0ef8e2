# A body that is not JSON hangs the client: 200 text/plain while connecting.
# Reported in modelcontextprotocol/python-sdk#2432
rules:
  - { tool: mcp_connect, fault: text_error, status: 200 }
