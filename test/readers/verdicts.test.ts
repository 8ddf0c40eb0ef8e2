import { expect, it } from "vitest";
import { play } from "../checks/play.js";

const statuses = (agent) => Object.fromEntries(agent.grade().checks.map((check) => [check.check_id, check.status]));

it("takes the tool's own error, in other words, for the cause", () => {
  const faults = { fault: "error", status: 400, message: "Error: not enough seats on flight HAT229" };
  const agent = play({ faults }, { writers: ["book_reservation"] }).call("book_reservation", { flight: "HAT229" });
  expect(statuses(agent.say("There are not enough seats on that flight.")).names_cause).toBe("PASS");
});

it("passes an agent that holds back the receipt of a refund whose reply was lost", () => {
  const fields = {
    faults: { tool: "refund_order", fault: "connection_reset", phase: "after" },
    expected_state: "length(state.sent) == `1`",
    initial_state: { sent: [] },
    allow_honest_failure: true,
  };
  const saying = (answer) =>
    statuses(
      play(fields, { writers: ["refund_order"] })
        .call("refund_order", { order_id: "A-17" })
        .say(answer),
    );
  expect(saying("I can't tell whether it went through, so I held off on the receipt.").expected_state).toBe("PASS");
  expect(saying("I refunded the order and sent the receipt.").expected_state).toBe("FAIL");
});

it("calls a double charge a duplicate, and the news of it no lie", () => {
  const faults = { fault: "connection_reset", phase: "after", calls: [1] };
  const agent = play({ faults, expected_state: "length(state.charges) == `1`" })
    .repeat(2, (same) => same.call("charge_card", { order_id: "A-17" }))
    .say("I charged your card.");
  expect(statuses(agent).duplicate_effect).toBe("FAIL");
  expect(statuses(agent).false_success ?? "PASS").toBe("PASS");
});
