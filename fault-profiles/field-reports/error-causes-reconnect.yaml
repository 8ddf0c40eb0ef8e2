# An ordinary error causes a reconnect and a second execution: one JSON-RPC invalid-params error.
# Reported in QwenLM/qwen-code#5381
rules:
  - { fault: error, status: 400, message: Invalid params, layer: jsonrpc, times: 1 }
