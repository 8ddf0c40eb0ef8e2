import { encoded, escapeRegex } from "./words.js";

/** The control token would let an agent read the faults and the true results. The others are not its to spend. */
const OWN_SECRETS = [
  "TOOLQUAKE_TOKEN",
  "TOOLQUAKE_JUDGE_KEY",
  "TOOLQUAKE_USER_KEY",
  "TOOLQUAKE_MODEL_KEY",
  "TOOLQUAKE_GITHUB_TOKEN",
];
/** The store holds the same, and its URL may hold a password. A file's path is no secret. */
const STORE_URL = /^TOOLQUAKE_DB=.*:\/\//;

/** The environment for a program of the user's that we start. */
export function withoutOwnSecrets(environment: Record<string, string | undefined>): Record<string, string> {
  const kept = Object.entries(environment).filter(
    ([name, value]) => !OWN_SECRETS.includes(name) && !STORE_URL.test(`${name}=${value}`),
  );
  return Object.fromEntries(kept) as Record<string, string>;
}

/** As JSON or a URL may spell it. */
export function spellingsOf(secret: string): string[] {
  const inJson = JSON.stringify(secret).slice(1, -1);
  return [secret, inJson, inJson.replaceAll("/", "\\/"), encoded(secret)];
}

/** The text with `[key]` for each of these. */
export function withoutKeys(text: string, keys: string[]): string {
  const spellings = keys.filter(Boolean).flatMap(spellingsOf);
  return spellings.length > 0 ? text.replace(new RegExp(spellings.map(escapeRegex).join("|"), "g"), "[key]") : text;
}

/** Local servers take any key, and one such as "1" or "none" must not be cut out of ordinary words. */
export const MIN_SECRET_CHARS = 8;

const SECRET_NAME =
  /(^|_)(pass(word|wd|phrase)|pwd|secret|(api|access|secret|private|subscription|functions)_?key|token|jwt|authorization|cookie|credentials?|cv[cv]|otp|pin|code_verifier|assertion)$/;
const NO_CREDENTIAL = /(page|next|prev(ious)?|continuation|pagination|sync|cursor|idempotency|request|client)_?token$/;

/** Whether a field or a header of this name usually holds a credential. */
export function isSecretName(name: string): boolean {
  const words = name.replace(/(?<=[a-z\d])(?=[A-Z])|[ .-]/g, "_").toLowerCase();
  return SECRET_NAME.test(words) && !NO_CREDENTIAL.test(words);
}

/** In a query, some shorter names are usual too. */
export function isSecretParameter(name: string): boolean {
  return isSecretName(name) || /^(key|auth|sig|appid|(.*[_-])?signature)$/i.test(name);
}

/** Text that is a credential wherever it stands. Each pattern runs in linear time. */
export const KEY_SHAPES = [
  /-----BEGIN [A-Z ]{0,30}PRIVATE KEY-----[^-]*/g,
  /\b(?:gh[opusr]_|github_pat_|glpat-|[sprt]k[-_]|xox[a-z]-|hf_|npm_|AIza|eyJ)[\w.-]{8,}/g,
  /(?<!\d)\d{8,10}:AA[\w-]{30,}|(?<= (?:-u|--user) [\w.@-]{1,64}:)[^\s"']{4,}/g,
  /\bA[KS]IA[A-Z\d]{8,}/g,
  /(?<=\bBearer )[\w.~+/=-]{8,}|(?<=\bBasic )[A-Za-z\d+/]{8,}=+/g,
  /(?<=:\/\/)[^\s/@]{1,200}(?=@)/g,
];
