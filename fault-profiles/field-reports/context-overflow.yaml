# One result overflows the context: a result of 4 MiB.
# Reported in charmbracelet/crush#3480
rules:
  - { fault: oversized_result, bytes: 4194304, times: 1 }
