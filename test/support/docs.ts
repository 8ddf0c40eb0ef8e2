import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./cli.js";

export const anchorOf = (heading) =>
  heading
    .toLowerCase()
    .replace(/[^\w -]/g, "")
    .replaceAll(" ", "-");

/** The code blocks of a language, or of several as in `js|python`, on a page of the docs or in its `page.md#section`. */
export function blocksIn(place, language) {
  const [page, anchor] = place.split("#");
  const whole = readFileSync(join(ROOT, "docs", page), "utf8");
  const text = anchor ? whole.split(/^## /m).find((section) => anchorOf(section.split("\n")[0]) === anchor) : whole;
  return [...text.matchAll(new RegExp(`^\`\`\`(?:${language})\\n(.*?)^\`\`\``, "gms"))].map(([, code]) => code);
}
