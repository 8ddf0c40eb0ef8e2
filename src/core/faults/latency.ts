import { between, type Random } from "../draws.js";
import { waitMs } from "../fields.js";
import { MAX_WAIT_MS } from "../limits.js";
import { defineFault } from "./fault.js";

const FORMS = ["ms", "max_ms min_ms", "p50_ms p90_ms"];
const NORMAL_P90 = 1.2815515655446004;

export const latency = defineFault({
  cause: "The service is slow",
  class: "slow",
  phase: "after",
  settings: {
    ms: waitMs.optional(),
    min_ms: waitMs.optional(),
    max_ms: waitMs.optional(),
    p50_ms: waitMs.positive().optional(),
    p90_ms: waitMs.optional(),
  },
  check(settings) {
    const given = Object.keys(settings).filter((key) => /(^|_)ms$/.test(key));
    if (!FORMS.includes(given.sort().join(" "))) return "latency takes ms; or min_ms and max_ms; or p50_ms and p90_ms";
    if ((settings.min_ms ?? 0) > (settings.max_ms ?? 0)) return "min_ms is over max_ms";
    return (settings.p50_ms ?? 0) > (settings.p90_ms ?? 0) ? "p50_ms is over p90_ms" : undefined;
  },
  resolve({ ms, min_ms = 0, max_ms = 0, p50_ms, p90_ms = 0 }, random) {
    if (ms !== undefined) return { ms };
    return { ms: p50_ms === undefined ? between(random, min_ms, max_ms) : logNormal(random, p50_ms, p90_ms) };
  },
  pace: ({ ms }) => ({ delay_ms: ms }),
  probes: [{ tier: "other", ms: 3000 }],
});

/** Real latencies have a long right tail. */
function logNormal(random: Random, p50: number, p90: number): number {
  const normal = Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  return Math.min(MAX_WAIT_MS, Math.round(p50 * (p90 / p50) ** (normal / NORMAL_P90)));
}
