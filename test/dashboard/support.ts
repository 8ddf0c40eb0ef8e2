import { pay } from "../runner/support.js";

/** Changes to the checkout scenario that leave it to a person: these agents do not report their tokens. */
export const VAGUE = {
  test_id: "vague",
  faults: [],
  budget: { tokens: 1000 },
};

export const paysTwice = (request) => pay(request);
export const paysOnce = (request) => pay(request, "key-1");
