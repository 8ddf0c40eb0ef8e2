# Each trace starts with its own copy of this data.
orders:
  - { id: A-1001, cents: 4900, paid: false }
