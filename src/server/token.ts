import { UserError } from "../core/errors.js";

/** The control port's token, unless nobody could send it: a header holds only ASCII, and loses the spaces at its ends. */
export function usableToken(token: string | undefined): string | undefined {
  if (!token) return undefined;
  const flaw =
    (token !== token.trim() && "starts or ends with a space or a line break") ||
    (/[^ -~]/.test(token) && "has a character that is not printable ASCII");
  if (!flaw) return token;
  throw new UserError(`TOOLQUAKE_TOKEN ${flaw}, so no client could send it. Use ASCII letters, digits and signs`);
}
