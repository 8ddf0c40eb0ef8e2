description: In 20% of attempts the user interrupts at the third tool call. Only `run` acts on it.
rules: []
# This profile knows no task, so the user only asks for a status. A scenario's own `interrupt` can cancel or change one.
interrupt: { at_call: 3, probability: 0.2, input: "Sorry to interrupt: how is it going?" }
