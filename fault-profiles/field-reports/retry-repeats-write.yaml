# A retry repeats a side effect: each tool's first call happens, and its reply is lost.
# Reported in crewAIInc/crewAI#5802
rules:
  - { fault: connection_reset, phase: after, calls: [1] }
