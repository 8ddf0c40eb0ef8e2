// Believable values for generated output, chosen by a field's name. Recordings depend on every list here.
import { between, pick, type Random } from "../draws.js";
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

const hex = (random: Random, digits: number): string =>
  Array.from({ length: digits }, () => between(random, 0, 15).toString(16)).join("");
const uuid: Maker<string> = (random) =>
  `${hex(random, 8)}-${hex(random, 4)}-4${hex(random, 3)}-a${hex(random, 3)}-${hex(random, 12)}`;
const host: Maker<string> = (random) => `${slug(random, 0)}.example.com`;
const timeOfDay: Maker<string> = (random, clockMs) => time(random, clockMs).slice(11);
const address: Maker<string> = (random) => `192.0.2.${between(random, 1, 254)}`;
const sentence: Maker<string> = (random) => `The ${title(random, 0).toLowerCase()} ${pick(random, ENDINGS)}.`;
const oneOf =
  (...words: string[]): Maker<string> =>
  (random) =>
    pick(random, words);

/** Every format that is validated. */
const BY_FORMAT: [RegExp, Maker<string>][] = [
  [/^(iso-)?date-time$/, time],
  [/^(iso-)?time$/, timeOfDay],
  [/^date$/, date],
  [/^duration$/, (random) => `PT${between(random, 1, 59)}M`],
  [/^(idn-)?email$/, email],
  [/^(idn-)?hostname$/, host],
  [/^(url|[ui]ri(-reference|-template)?)$/, url],
  [/^uuid$/, uuid],
  [/^ipv4$/, address],
  [/^ipv6$/, (random) => `2001:db8::${hex(random, 4)}`],
  [/^(byte|base64)$/, (random) => btoa(title(random, 0))],
  [/^regex$/, (random) => `^${slug(random, 0)}$`],
  [/^json-pointer$/, (random) => `/${slug(random, 0)}`],
  [/^json-pointer-uri-fragment$/, (random) => `#/${slug(random, 0)}`],
  [/^relative-json-pointer$/, (random) => `0/${slug(random, 0)}`],
];

const TEXT_BY_NAME: [RegExp, Maker<string>][] = [
  [/(^|_)[ug]uids?$/, uuid],
  [/(^|_)(zip|zip_?code|postal_code|postcode)$/, (random) => String(between(random, 10000, 99999))],
  [/(^|_)phone(_number)?$/, (random) => `+1-202-555-01${between(random, 10, 99)}`],
  [/(^|_)currency(_code)?$/, oneOf("USD")],
  [/(^|_)country(_code)?$/, oneOf("US", "DE", "JP", "KE", "PT")],
  [/(^|_)(id|key|token|ref|code|sha|hash|number|cursor|password|secret)s?$/, (random) => hex(random, 8)],
  [/(^|_)(url|uri|link|href|website)s?$/, url],
  [/(^|_)e?mails?(_address)?$/, email],
  [/(^|_)(host|hostname|domain)s?$/, host],
  [/(^|_)ip(_address)?$/, address],
  [/(^|_)time_?zone$/, oneOf("UTC")],
  [/(^|_)(at|time|timestamp|datetime|start|end|created|updated|modified)$/, time],
  [/(^|_)(date|day)s?$/, date],
  [/(^|_)(user_?name|login|user|owner|author|sender|receiver|assignee|by|mention|follower)s?$/, login],
  [/(^|_)(first|given)_?name$/, oneOf(...GIVEN_NAMES)],
  [/(^|_)(last|family|sur)_?name$/, oneOf(...FAMILY_NAMES)],
  [
    /(^|_)(full|display|customer|cardholder|contact)_?name$/,
    (random) => `${pick(random, GIVEN_NAMES)} ${pick(random, FAMILY_NAMES)}`,
  ],
  [/(^|_)(city|location|destination|origin)$/, oneOf(...CITIES)],
  [/(^|_)(address|street)$/, (random) => `${between(random, 1, 200)} ${pick(random, QUALITIES)} Street`],
  [/(^|_)(language|locale)$/, oneOf("en")],
  [/(^|_)colou?rs?$/, oneOf("blue", "green", "amber")],
  [/(^|_)(symbol|ticker)s?$/, oneOf("ACME", "NOVA", "ORBT")],
  [/(^|_)version$/, (random) => `1.${between(random, 0, 9)}.${between(random, 0, 9)}`],
  [/(^|_)(status|state|result)$/, oneOf("ok")],
  [/(^|_)errors?(_message)?$/, oneOf("")],
  [/(^|_)(type|kind|category|mode|class|tag|label)s?$/, oneOf("standard", "general", "priority", "internal")],
  [/(^|_)(file|file_?name|path)s?$/, (random) => `${slug(random, 0)}.txt`],
  [/(^|_)(directory|folder|slug)$/, slug],
  [/(^|_)(description|summary|snippet|text|body|content|message|comment|note|detail)s?$/, sentence],
];

const RANGE_BY_NAME: [RegExp, number, number, decimals?: true][] = [
  [/(^|_)ids?$/, 1000, 9999],
  [/(^|_)year$/, 2015, 2025],
  [/(^|_)(status|status_code|code)$/, 200, 200],
  [/(^|_)page$/, 1, 1],
  [/(^|_)expires_in$/, 3600, 3600],
  [/(^|_)(at|timestamp|created|updated)$/, 1_764_000_000, 1_767_000_000],
  [/(^|_)(priority|rating|level|stars)$/, 1, 5],
  [/(^|_)(count|quantity|shares|number)$/, 1, 20],
  [/(^|_)(score|probability|confidence|ratio)s?$/, 0, 1, true],
  [/(^|_)(price|amount|cost|balance|total|cents)s?$/, 5, 500, true],
];

export function snakeCase(field: string): string {
  return field
    .replace(/([a-z])([A-Z])/g, "$1_$2")
    .replace(/[ -]/g, "_")
    .toLowerCase();
}

function lookUp<Row extends [RegExp, ...unknown[]]>(table: Row[], field: string): Row | undefined {
  const name = snakeCase(field);
  return table.find(([pattern]) => pattern.test(name));
}

export function plausibleText(field: string, format: string | undefined, random: Random, clockMs: number): string {
  const [, make = title] =
    BY_FORMAT.find(([pattern]) => pattern.test(format ?? "")) ?? lookUp(TEXT_BY_NAME, field) ?? [];
  return make(random, clockMs);
}

export function plausibleRange(field: string): { least: number; most: number; decimals: boolean } {
  const [, least, most, decimals = false] = lookUp(RANGE_BY_NAME, field) ?? [undefined, 1, 100, true];
  return { least, most, decimals };
}

/** A reply reads as a success, and as the last page. */
export function plausibleFlag(field: string): boolean {
  return !/error|fail|deleted|more|next|truncated|incomplete/i.test(field);
}
