// Replaces mail addresses and phone numbers. One person gets one stand-in everywhere, so that look-ups still match.

import { cached } from "../core/collections.js";
import { isObject, type Json } from "../core/json.js";

const LETTER = String.raw`[\p{Script=Latin}\d_]`;
// Also as a URL or a regular expression spells it. The bounds keep a long word from costing quadratic time.
const LOCAL = String.raw`${LETTER}(?:${LETTER}|[%+-]|\\?\.|'(?=${LETTER})){0,63}?`;
const DOMAIN = String.raw`(?:(?:${LETTER}|-){1,63}\\?\.){1,8}[a-z]{2,24}`;
// In JSON that is held as text, the n of a \n is no part of the address that follows.
const START = String.raw`(?:(?<=\\[nrt])|(?<!${LETTER}|\\(?=[nrt])))`;
const ADDRESS = new RegExp(`(?:${START}(${LOCAL}))?(@|%40)(${DOMAIN})`, "giu");

/** Digits that are laid out as only a phone number is: with a country code, or as in North America, China or Europe. */
const PHONE =
  /(?<![\w.+-])(?:\+\d(?:[ .()-]{0,2}\d){7,14}|(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}|1[3-9]\d[ -]?\d{4}[ -]?\d{4}|\(?0\d{1,4}\)?[ -]\d{3,4}[ -]?\d{3,4}|0\d(?:[ .]\d\d){4})(?![\w-]|\.\d)/g;
const PHONE_FIELD = /phone|mobile|msisdn|whatsapp|(^|_)(tel|fax|cell)($|_)|电话|手机/i;
const DIGITS = /\d(?:[ .()-]{0,2}\d){6,14}/g;
/** A number is known by its last digits, which are the same with or without a country code. */
const TELLING_DIGITS = 7;

const digitsOf = (text: string): string => text.replace(/\D/g, "");

export function anonymise<T>(document: T): { value: T; addresses: number; phones: number } {
  const [people, domains, phones] = [new Map<string, number>(), new Map<string, number>(), new Map<string, number>()];
  const plain = (text: string): string => text.toLowerCase().replaceAll("\\", "");
  const note = (known: Map<string, number>, key: string): void => void cached(known, key, () => known.size + 1);

  // All are learnt first, since one may appear elsewhere in a form that would not give it away.
  const learn = (text: string, field: string, isNumber: boolean): string => {
    for (const [, local, , domain = ""] of mayHoldAddress(text) ? text.matchAll(ADDRESS) : []) {
      if (!local) continue;
      note(people, plain(`${local}@${domain}`));
      note(domains, plain(domain));
    }
    const inPhoneField = PHONE_FIELD.test(field) && !/^\d{4}-\d\d-\d\d/.test(text);
    const numbers = inPhoneField ? text.match(DIGITS) : isNumber ? [] : text.match(PHONE);
    for (const number of numbers ?? []) note(phones, digitsOf(number).slice(-TELLING_DIGITS));
    return text;
  };
  const address = (whole: string, local: string | undefined, at: string, domain: string): string => {
    const nth = domains.get(plain(domain));
    if (!nth) return whole;
    const host = nth === 1 ? "example.com" : `company${nth}.example.com`;
    return `${local ? `person${people.get(plain(`${local}@${domain}`))}` : ""}${at}${host}`;
  };
  const replace = (text: string): string =>
    replacePhones(mayHoldAddress(text) ? text.replace(ADDRESS, address) : text, phones);

  const json = JSON.parse(JSON.stringify(document));
  mapText(json, "", learn);
  return { value: mapText(json, "", replace) as T, addresses: people.size, phones: phones.size };
}

function mayHoldAddress(text: string): boolean {
  return text.includes("@") || text.includes("%40");
}

/** Keeps the layout and the area code, so that the number still fits its schema. 555-01xx is kept for fiction. */
function replacePhones(text: string, phones: Map<string, number>): string {
  return text.replace(/\d(?:[ .()-]{0,2}\d){6,}/g, (run) => {
    const chars = [...run];
    const places = chars.flatMap((char, at) => (/\d/.test(char) ? [at] : []));
    const digits = digitsOf(run);
    for (let end = TELLING_DIGITS; end <= digits.length; end++) {
      // A number ends where a group of digits does.
      const nth = /\d/.test(run.charAt((places[end - 1] ?? 0) + 1))
        ? 0
        : phones.get(digits.slice(end - TELLING_DIGITS, end));
      if (!nth) continue;
      for (const [index, digit] of [...String(5_550_100 + nth)].entries())
        chars[places[end - TELLING_DIGITS + index] as number] = digit;
    }
    return chars.join("");
  });
}

/** Over every string, key and whole number, each with the name of the field that holds it. */
function mapText(value: Json, field: string, map: (text: string, field: string, isNumber: boolean) => string): Json {
  if (typeof value === "string") return map(value, field, false);
  if (typeof value === "number") return Number.isSafeInteger(value) ? Number(map(String(value), field, true)) : value;
  if (Array.isArray(value)) return value.map((item) => mapText(item, field, map));
  if (!isObject(value)) return value;
  const inner = (name: string): string => (/^(number|value)$/i.test(name) ? field : name);
  return Object.fromEntries(
    Object.entries(value).map(([name, item]) => [map(name, "", false), mapText(item, inner(name), map)]),
  );
}
