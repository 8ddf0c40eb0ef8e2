/** What a model's endpoint sent back. It is stored, so it only ever gains fields. */
export interface ModelReply {
  /** Null where no reply came. */
  status: number | null;
  body: string;
  /** Why it was of no use. */
  problem?: string;
}
