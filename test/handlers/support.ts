import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/cli.js";

const example = (path) => readFileSync(join(ROOT, "docs/bike-hire", path), "utf8");

/** The files of the manual's example, with its handlers in this language: "mjs" or "py". */
export const bikeHire = (extension = "mjs") => ({
  "contracts/tools.yaml": example("contracts/tools.yaml").replaceAll("hire.mjs", `hire.${extension}`),
  "contracts/state.yaml": example("contracts/state.yaml"),
  [`contracts/hire.${extension}`]: example(`contracts/hire.${extension}`),
  "scenarios/larger-bike.yaml": example("scenarios/larger-bike.yaml"),
});

export const SWAP = { rental_id: "R1", bike_id: "B3" };
