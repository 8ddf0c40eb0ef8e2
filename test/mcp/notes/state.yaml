notes:
  - { text: Buy milk, at: "2026-01-02T08:00:00Z" }
  - { text: Call Mei, at: "2026-01-03T08:00:00Z" }
