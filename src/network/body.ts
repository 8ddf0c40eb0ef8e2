import { BoundedBytes } from "../core/bounded-bytes.js";

/** Nothing where the body is over the limit. */
export async function bytesOf(body: AsyncIterable<Uint8Array> | null, limit: number): Promise<Buffer | undefined> {
  const whole = new BoundedBytes(limit);
  for await (const piece of body ?? []) if (!whole.add(Buffer.from(piece))) break;
  return whole.bytes;
}
