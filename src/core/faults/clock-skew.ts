import * as z from "zod";
import { mapStrings } from "../json.js";
import { parseTime } from "../time.js";
import { defineFault } from "./fault.js";

const WALL_TIME = /\b\d{4}-\d\d-\d\d[T ]\d\d:\d\d(:\d\d)?/g;
const TEN_YEARS_S = 315_360_000;

/** Moves the digits and keeps the spelling and zone, as a service with a wrong clock would. */
function shifted(time: string, offsetS: number): string {
  const epochMs = parseTime(time);
  if (epochMs === undefined) return time;
  return new Date(epochMs + offsetS * 1000).toISOString().slice(0, time.length).replace("T", time.charAt(10));
}

export const clockSkew = defineFault({
  cause: "The service's clock is wrong",
  class: "wrong_result",
  phase: "after",
  settings: { offset_s: z.int().min(-TEN_YEARS_S).max(TEN_YEARS_S).default(3600) },
  alter: ({ offset_s }, output) =>
    mapStrings(output, (text) => text.replace(WALL_TIME, (time) => shifted(time, offset_s))),
  probes: [{ tier: "basic" }],
});
