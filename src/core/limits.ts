import { SandboxError } from "./errors.js";

export const MAX_BODY_BYTES = 8 * 2 ** 20;
/** Of a request to a model, which may hold images, and of its reply, which streams in hundreds of bytes a token. */
export const MAX_MODEL_BYTES = 32 * 2 ** 20;
export const MAX_FILE_BYTES = 32 * 2 ** 20;
export const MAX_JSON_DEPTH = 100;
export const MAX_CALLS_IN_TRACE = 100_000;
export const MAX_WAIT_MS = 600_000;
export const MAX_WAIT_S = MAX_WAIT_MS / 1000;
export const TRACE_ID = /^[A-Za-z0-9._:~-]{1,128}$/;
export const TRACE_ID_RULE = "a trace id is 1 to 128 characters from A-Z, a-z, 0-9 and . _ : ~ -";

export const BODY_TOO_LARGE = new SandboxError("body_too_large", "The request's body is over the limit of 8 MiB.", 413);

/** Steps of about 10 ns, for schemas and expressions. */
export const CHECK_STEPS = {
  /** The most that brief work takes. It is less than any call may take, so no check is refused within it. */
  brief: 1_000_000,
  /** Shared by the checks of a call. */
  perCall: 2_000_000,
  /** For each check, once those are used up. */
  least: 10_000,
  /** A check gets more for the data that it reads: these for each value, and one for each character. */
  perValue: 12,
  /** For a call, however large that data is. */
  most: 40_000_000,
  /** For one that ended when it was recorded, perhaps by a release with other limits or none. */
  recorded: 900_000_000,
};
