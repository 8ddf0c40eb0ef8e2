import type { When } from "./times.js";

const MINUTE_MS = 60_000;
const DAY_MS = 86_400_000;

/** What a clock in that zone shows, as "2026-01-06 09:00". */
export function wallTime(epochMs: number, timeZone: string): string {
  return new Date(epochMs).toLocaleString("sv-SE", { timeZone }).slice(0, 16);
}

function daysAhead({ day, minute = 0 }: When, wallNowMs: number): number {
  if (!day) return minute * MINUTE_MS > wallNowMs % DAY_MS ? 0 : 1;
  if ("ahead" in day) return day.ahead;
  if ("date" in day) return Date.parse(day.date) / DAY_MS - Math.floor(wallNowMs / DAY_MS);
  const ahead = day.weekday - ((new Date(wallNowMs).getUTCDay() + 6) % 7);
  return day.nextWeek || ahead <= 0 ? ahead + 7 : ahead;
}

/** The instant that someone in that zone means. Both the day and the hour depend on the zone. */
export function instantOf(when: When, now: string, timeZone: string): number {
  const wallMs = (epochMs: number): number => Date.parse(`${wallTime(epochMs, timeZone).replace(" ", "T")}Z`);
  const wallNowMs = wallMs(Date.parse(now));
  const wantedMs =
    (Math.floor(wallNowMs / DAY_MS) + daysAhead(when, wallNowMs)) * DAY_MS + (when.minute ?? 0) * MINUTE_MS;
  // Twice, since the zone's offset may change between the first guess and the answer.
  const closer = (guessMs: number): number => guessMs + wantedMs - wallMs(guessMs);
  return closer(closer(wantedMs));
}
