import { UserError } from "../core/errors.js";
import type { Endpoint } from "./endpoint.js";

export const DEFAULT_MODEL_TIMEOUT_S = 60;

/** From a role's flags and its key's variable. These errors quote neither the URL nor the key. */
export function endpointFor(
  role: string,
  url?: string,
  model?: string,
  timeoutS = DEFAULT_MODEL_TIMEOUT_S,
): Endpoint | undefined {
  const variable = `TOOLQUAKE_${role.toUpperCase()}_KEY`;
  if (!url && !model) return undefined;
  if (!url || !model) throw new UserError(`the ${role} needs both --${role}-url and --${role}-model`);
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new UserError(
      `--${role}-url takes a URL that starts with http:// or https://, such as http://localhost:11434/v1`,
    );
  const { username, password } = new URL(url);
  if (username || password) throw new UserError(`--${role}-url may not hold a password. Set ${variable}`);
  const key = process.env[variable]?.trim() || undefined;
  if (key && /[^!-~]/.test(key))
    throw new UserError(`${variable} holds a space or a character that no key has. Set it to the key alone`);
  return { role, url, model, key, timeoutMs: timeoutS * 1000 };
}
