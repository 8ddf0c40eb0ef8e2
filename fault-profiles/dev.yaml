description: No faults.
rules: []
