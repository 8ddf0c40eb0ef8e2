/** The user's mistake or their machine's refusal. The message is the whole report: no stack trace is shown. */
export class UserError extends Error {
  override name = "UserError";
}

/** The sandbox could not or would not answer a call. It is marked as ours, so that nobody takes it for a fault. */
export class SandboxError extends Error {
  override name = "SandboxError";

  constructor(
    readonly code: string,
    message: string,
    readonly status: number = 500,
  ) {
    super(message);
  }
}

/** A `SandboxError` on its way to another thread, where a copy of the error itself would lose its code and status. */
export type SentError = Pick<SandboxError, "code" | "message" | "status">;

export function sentError({ code, message, status }: SandboxError): SentError {
  return { code, message, status };
}

export function receivedError({ code, message, status }: SentError): SandboxError {
  return new SandboxError(code, message, status);
}

/** What a call is recorded as while a real service, a model or a wrapped function has it, and if no answer ever comes. */
export const UNANSWERED = new SandboxError(
  "unanswered",
  "The call was handed on, and no answer to it has been recorded. It may have taken effect.",
  502,
);

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For work whose failure is an answer, and needs no reason. */
export function orUndefined<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}

export function asSandboxError(error: unknown): SandboxError {
  return error instanceof SandboxError ? error : new SandboxError("internal", messageOf(error));
}
