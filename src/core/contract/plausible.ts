// Believable values for generated output, chosen by a field's name. Recordings depend on every list here.
import { between, pick, type Random } from "../draws.js";
import type { Json, JsonObject } from "../json.js";
import { formatTime } from "../time.js";

const GIVEN_NAMES = ["Amara", "Bruno", "Chen", "Dana", "Elif", "Farid", "Greta", "Hiro"];
const FAMILY_NAMES = ["Okafor", "Lindqvist", "Wang", "Moreau", "Kaya", "Novak", "Rivera", "Sato"];
const CITIES = ["Lisbon", "Nairobi", "Osaka", "Toronto", "Hamburg", "Melbourne"];
const QUALITIES = ["Quarterly", "Northern", "Standard", "Revised", "Shared", "Annual", "Central", "Express"];
const THINGS = ["report", "plan", "review", "schedule", "summary", "guide", "proposal", "notice"];
const ENDINGS = ["is ready to use", "was updated this week", "has no open questions", "covers the main points"];
const DAY_S = 86_400;

type Maker<T> = (random: Random, clockMs: number) => T;

const title: Maker<string> = (random) => `${pick(random, QUALITIES)} ${pick(random, THINGS)}`;
const slug: Maker<string> = (random) => title(random, 0).toLowerCase().replace(" ", "-");
const login: Maker<string> = (random) => `${pick(random, GIVEN_NAMES)}.${pick(random, FAMILY_NAMES)}`.toLowerCase();
const email: Maker<string> = (random) => `${login(random, 0)}@example.com`;
const url: Maker<string> = (random) => `https://example.com/${slug(random, 0)}-${between(random, 100, 999)}`;
const time: Maker<string> = (random, clockMs) => formatTime(clockMs - between(random, 1, (30 * DAY_S) / 900) * 900_000);
const date: Maker<string> = (random, clockMs) => time(random, clockMs).slice(0, 10);

const BY_FORMAT: Record<string, Maker<string>> = { "date-time": time, date, email, uri: url, url };

const TEXT_BY_NAME: [RegExp, Maker<string>][] = [
  [/(^|_)(id|key|token|ref|code|sha|number)s?$/, (random) => between(random, 0x10000000, 0xffffffff).toString(16)],
  [/(^|_)(url|uri|link|href)s?$/, url],
  [/(^|_)e?mails?$/, email],
  [/(^|_)(at|time|timestamp|datetime|start|end)$/, time],
  [/(^|_)(date|day)s?$/, date],
  [/(^|_)(user_?name|login|user|owner|author|sender)s?$/, login],
  [/(^|_)(first|given)_?name$/, (random) => pick(random, GIVEN_NAMES)],
  [/(^|_)(last|family)_?name$/, (random) => pick(random, FAMILY_NAMES)],
  [/(^|_)phone$/, (random) => `+1-202-555-01${between(random, 10, 99)}`],
  [/(^|_)(city|location)$/, (random) => pick(random, CITIES)],
  [/(^|_)currency$/, () => "USD"],
  [/(^|_)(status|state|result)$/, () => "ok"],
  [/(^|_)(file|file_?name|path)s?$/, (random) => `${slug(random, 0)}.txt`],
  [
    /(^|_)(description|summary|snippet|text|body|content|message|comment|note|detail)s?$/,
    (random) => `The ${title(random, 0).toLowerCase()} ${pick(random, ENDINGS)}.`,
  ],
];

/** A better value for a leaf whose schema leaves the choice open; else the generated one. */
export function plausible(generated: Json, schema: JsonObject, field: string, random: Random, clockMs: number): Json {
  const name = field.replace(/([a-z])([A-Z])/g, "$1_$2").toLowerCase();
  if (["enum", "const", "pattern", "multipleOf", "example", "examples"].some((key) => key in schema)) return generated;
  if (typeof generated === "boolean") return !/error|fail|deleted|more/.test(name);
  if (typeof generated === "number") return plausibleNumber(generated, schema, name, random);
  if (typeof generated !== "string") return generated;
  const make =
    typeof schema.format === "string"
      ? BY_FORMAT[schema.format]
      : (TEXT_BY_NAME.find(([pattern]) => pattern.test(name))?.[1] ?? title);
  const text = make?.(random, clockMs) ?? generated;
  const fits = text.length >= Number(schema.minLength ?? 0) && text.length <= Number(schema.maxLength ?? text.length);
  return fits ? text : generated;
}

function plausibleNumber(generated: number, schema: JsonObject, name: string, random: Random): number {
  const [least, most] = /(^|_)id$/.test(name) ? [1000, 9999] : /year/.test(name) ? [2015, 2025] : [1, 100];
  const lower = Math.max(
    least,
    Math.ceil(Number(schema.minimum ?? least)),
    Math.floor(Number(schema.exclusiveMinimum ?? 0)) + 1,
  );
  const upper = Math.min(
    most,
    Math.floor(Number(schema.maximum ?? most)),
    Math.ceil(Number(schema.exclusiveMaximum ?? Infinity)) - 1,
  );
  if (lower >= upper) return Math.round(generated * 100) / 100;
  return Number.isInteger(generated) ? between(random, lower, upper) : between(random, lower * 100, upper * 100) / 100;
}
