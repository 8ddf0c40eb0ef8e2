- tool_name: get_customer
  description: A customer's balance and rentals.
  input_schema: { type: object, required: [customer_id], properties: { customer_id: { type: string } } }
  handler: ./hire.mjs#get_customer

- tool_name: list_bikes
  description: The bikes that are free, with their sizes and prices.
  input_schema: { type: object }
  handler: ./hire.mjs#list_bikes

- tool_name: swap_bike
  description: Give a rental another bike, and settle the difference in price.
  input_schema:
    type: object
    required: [rental_id, bike_id]
    properties: { rental_id: { type: string }, bike_id: { type: string } }
  writes: true
  identity: [rental_id]
  handler: ./hire.mjs#swap_bike

- tool_name: cancel_rental
  description: Cancel a rental, and refund it to the customer's balance.
  input_schema: { type: object, required: [rental_id], properties: { rental_id: { type: string } } }
  writes: true
  identity: [rental_id]
  handler: ./hire.mjs#cancel_rental
