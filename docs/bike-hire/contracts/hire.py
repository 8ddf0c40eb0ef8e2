"""The tools of hire.mjs, in Python. To use them, write hire.py in tools.yaml."""


def get_customer(input, call):
    customer = call.state["customers"].get(input["customer_id"]) or call.fail(404, "No such customer")
    rentals = {key: one for key, one in call.state["rentals"].items() if one["customer_id"] == input["customer_id"]}
    return {**customer, "rentals": rentals}


def list_bikes(input, call):
    return {key: bike for key, bike in call.state["bikes"].items() if bike["free"]}


def booked_rental(input, call):
    rental = call.state["rentals"].get(input["rental_id"]) or call.fail(404, "No such rental")
    if rental["status"] != "booked":
        call.fail(409, "This rental is cancelled")
    return rental


def swap_bike(input, call):
    rental = booked_rental(input, call)
    old, new = call.state["bikes"][rental["bike_id"]], call.state["bikes"].get(input["bike_id"])
    if not (new and new["free"]):
        call.fail(409, "That bike is not free")
    customer = call.state["customers"][rental["customer_id"]]
    customer["balance_cents"] -= (new["cents_a_day"] - old["cents_a_day"]) * rental["days"]
    if customer["balance_cents"] < 0:
        call.fail(402, "The balance is too low")
    old["free"], new["free"] = True, False
    rental.update(bike_id=input["bike_id"], updated_at=call.now)
    return rental


def cancel_rental(input, call):
    rental = booked_rental(input, call)
    bike = call.state["bikes"][rental["bike_id"]]
    call.state["customers"][rental["customer_id"]]["balance_cents"] += bike["cents_a_day"] * rental["days"]
    bike["free"] = True
    rental.update(status="cancelled", updated_at=call.now)
    return rental
