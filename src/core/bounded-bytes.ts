/** Gathers pieces up to a limit, in one buffer: a list of a million small ones would fill the heap. */
export class BoundedBytes {
  /** Of all the pieces, also those past the limit. */
  length = 0;
  private buffer?: Buffer;

  constructor(private readonly limit: number) {}

  /** False once past the limit. */
  add(piece: Buffer): boolean {
    const at = this.length;
    this.length += piece.length;
    if (this.length > this.limit) return false;
    if (!this.buffer) this.buffer = piece;
    else {
      if (this.length > this.buffer.length) this.buffer = Buffer.concat([this.buffer], 2 * this.length);
      this.buffer.set(piece, at);
    }
    return true;
  }

  /** Nothing where they went past the limit. */
  get bytes(): Buffer | undefined {
    if (this.length > this.limit) return undefined;
    const { buffer = Buffer.alloc(0), length } = this;
    return buffer.length === length ? buffer : buffer.subarray(0, length);
  }
}
