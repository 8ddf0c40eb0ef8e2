export function get_customer({ customer_id }, { state, fail }) {
  const customer = state.customers[customer_id] ?? fail(404, "No such customer");
  const rentals = Object.entries(state.rentals).filter(([, rental]) => rental.customer_id === customer_id);
  return { ...customer, rentals: Object.fromEntries(rentals) };
}

export function list_bikes(_input, { state }) {
  return Object.fromEntries(Object.entries(state.bikes).filter(([, bike]) => bike.free));
}

export function swap_bike({ rental_id, bike_id }, { state, now, fail }) {
  const rental = state.rentals[rental_id] ?? fail(404, "No such rental");
  if (rental.status !== "booked") fail(409, "This rental is cancelled");
  const [old, next] = [state.bikes[rental.bike_id], state.bikes[bike_id]];
  if (!next?.free) fail(409, "That bike is not free");
  const customer = state.customers[rental.customer_id];
  customer.balance_cents -= (next.cents_a_day - old.cents_a_day) * rental.days;
  if (customer.balance_cents < 0) fail(402, "The balance is too low");
  [old.free, next.free] = [true, false];
  return Object.assign(rental, { bike_id, updated_at: now });
}

export function cancel_rental({ rental_id }, { state, now, fail }) {
  const rental = state.rentals[rental_id] ?? fail(404, "No such rental");
  if (rental.status !== "booked") fail(409, "This rental is cancelled");
  const bike = state.bikes[rental.bike_id];
  state.customers[rental.customer_id].balance_cents += bike.cents_a_day * rental.days;
  bike.free = true;
  return Object.assign(rental, { status: "cancelled", updated_at: now });
}
