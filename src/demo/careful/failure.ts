/** What was wrong with one try. */
export interface Problem {
  kind: "timeout" | "no_connection" | "bad_reply" | "error" | "not_offered" | "called_off";
  /** Of an `error`: the HTTP status, or the code in a body that came with a 200. */
  code?: number;
  message?: string;
  retryAfterMs?: number;
}

/** A call that was given up. */
export class ToolFailure extends Error {
  constructor(
    readonly tool: string,
    readonly problem: Problem,
    /** A write was sent, and nothing has ruled out that it took effect. */
    readonly mayHaveHappened = false,
  ) {
    super(`${tool}: ${problem.kind}`);
  }
}
