// The first line of an issue says what it is about. Filed issues hold it, so its spelling never changes.
import * as z from "zod";
import { tryParse } from "../../core/json.js";

const markerSchema = z.object({
  /** A digest of the cause. */
  cause: z.string(),
  check_id: z.string(),
  /** Each scenario, the rules that had fired when it failed, and any baseline that it broke. */
  ties: z.array(z.object({ scenario: z.string(), rules: z.array(z.string()), baseline: z.string().optional() })),
});
export type Marker = z.output<typeof markerSchema>;

/** Encoded, so that no name can end the comment. */
export function markerLine(marker: Marker): string {
  return `<!-- toolquake:1 ${Buffer.from(JSON.stringify(marker)).toString("base64")} -->`;
}

/** Only a line outside the quoted evidence counts, so an agent cannot forge one. */
export function markerIn(body: string): Marker | undefined {
  const [, encoded] = /^<!-- toolquake:1 ([\w+/=]+) -->/m.exec(body.split("```", 1)[0] ?? "") ?? [];
  return encoded ? markerSchema.safeParse(tryParse(Buffer.from(encoded, "base64").toString())).data : undefined;
}
