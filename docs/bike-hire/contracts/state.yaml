customers:
  C1: { name: Dana, balance_cents: 5000 }
bikes:
  B1: { size: small, cents_a_day: 1000, free: false }
  B2: { size: small, cents_a_day: 1000, free: false }
  B3: { size: large, cents_a_day: 1500, free: true }
  B4: { size: cargo, cents_a_day: 4000, free: true }
rentals:
  R1: { customer_id: C1, bike_id: B1, days: 3, status: booked }
  R2: { customer_id: C1, bike_id: B2, days: 1, status: booked }
