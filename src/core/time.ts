const TIME =
  /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[T ]+(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?)? *(?:Z|UTC|GMT|([+-])(\d\d?)(?::?(\d\d))?)?$/i;

/** Epoch milliseconds of a year-first time. One with no zone is UTC, never the machine's zone. */
export function parseTime(text: string): number | undefined {
  const parts = TIME.exec(text.trim());
  if (!parts) return undefined;
  const part = (index: number): number => Number(parts[index] ?? 0);
  const millis = Math.floor(Number(`0.${parts[7] ?? 0}`) * 1000);
  const local = new Date(Date.UTC(part(1), part(2) - 1, part(3), part(4), part(5), part(6), millis));
  const exists = local.getUTCMonth() === part(2) - 1 && local.getUTCDate() === part(3) && part(5) < 60 && part(6) < 60;
  const offsetMs = (parts[8] === "-" ? -1 : 1) * (part(9) * 60 + part(10)) * 60_000;
  return exists ? local.getTime() - offsetMs : undefined;
}

export function formatTime(epochMs: number): string {
  return new Date(epochMs).toISOString().replace(".000Z", "Z");
}

/** The wait that a Retry-After header asks for, in seconds or as a date. */
export function retryAfterMs(header: string | null | undefined, nowMs: number): number | undefined {
  if (!header) return undefined;
  const waitMs = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - nowMs;
  return Number.isNaN(waitMs) ? undefined : Math.max(waitMs, 0);
}
