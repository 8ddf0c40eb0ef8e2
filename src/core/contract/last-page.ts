// A mock gives the same page whatever the cursor, so one that named a next page would keep a correct agent paging for ever.
// Recordings depend on every name here.
import { isObject, type Json, pointerTo } from "../json.js";
import type { Validator } from "./json-schema.js";
import { snakeCase } from "./plausible.js";
import { type Edit, firstValid } from "./value-edits.js";

const NEXT_PAGE =
  /^(@?odata\.|x_)?(next(_?(page|results?|records|continuation|pagination|batch))?(_?(cursor|token|url|uri|link|href|marker|offset))?|next_page_\w+|next_(\w+_)?(cursor|after|(skip|paging)_token)(_str)?|continuation(_(token|ur[il]))?|last_evaluated_key)$/;
/** These name the next page only beside a list, or in a part that is about paging. */
const MAY_BE_NEXT_PAGE =
  /^(cursor|marker|bookmark|continue|prev(ious)?(_page)?(_(ur[il]|cursor))?|(page|pagination)_token|after_(cursor|url)|scroll_id|next_(id|key|start|index))$/;
const ABOUT_PAGING = /^_?(pag(ing|ination|es?|e_info)|cursors?|links|(response_)?meta(data)?)$/;
const MORE = /^(x_)?((has|is)_?)?(more|next|truncated)(_(pages?|results|items|data|available|records))?$/;
const LAST = /^(is_)?last(_page)?$/;
const PAGE_COUNT = /^(x_)?(total_pages|page_count|num_pages|last_page|pages)$/;
const TOTAL = /^total(_?(count|results|items|records|size|entries|elements))?$/;
const OF_A_PAGE = /^(offset|limit|skip|page|per_page|page_size|start_at|max_results)$/;
const MAX_EDITS = 50;

/** What the field holds on a last page, the best first. `undefined` leaves it out. */
function endingsOf(field: string, value: Json, besideList: boolean, inPaging: boolean): (Json | undefined)[] {
  const name = snakeCase(field);
  if (typeof value === "boolean") return MORE.test(name) ? [false] : LAST.test(name) ? [true] : [];
  if (typeof value === "number" && PAGE_COUNT.test(name)) return (besideList || inPaging) && value > 1 ? [1] : [];
  if (name === "offset" && (besideList || inPaging) && value)
    return typeof value === "number" ? [0] : [undefined, null, ""];
  const maybe = MAY_BE_NEXT_PAGE.test(name) ? besideList || inPaging : name === "after" && inPaging;
  return value && (NEXT_PAGE.test(name) || maybe) ? [null, undefined, "", 0, false] : [];
}

/** For each sign of a further page, the edits that would remove it. */
function* signsIn(value: Json, pointer: string, holder: string): Generator<Edit[]> {
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) {
      const at = pointerTo(pointer, index);
      if (isObject(item) && item.rel === "next") yield [[at, undefined]];
      else yield* signsIn(item, at, "");
    }
  }
  if (!isObject(value)) return;
  const [rows, ...otherLists] = Object.values(value).filter(Array.isArray);
  const besideList = rows !== undefined;
  // An order's total stands beside its items too, so it counts them only next to a sign of paging.
  const isPage = otherLists.length === 0 && Object.keys(value).some((name) => OF_A_PAGE.test(snakeCase(name)));
  const inPaging = ABOUT_PAGING.test(snakeCase(holder));
  for (const [name, field] of Object.entries(value)) {
    const at = pointerTo(pointer, name);
    if (rows && isPage && TOTAL.test(snakeCase(name)) && Number(field) > rows.length) yield [[at, rows.length]];
    const edits = endingsOf(name, field, besideList, inPaging).map((ending): Edit => [at, ending]);
    // A cursor that cannot be empty may be in a part that can be left out.
    if (edits.length > 1 && inPaging) edits.push([pointer, undefined], [pointer, null]);
    yield* edits.length > 0 ? [edits] : signsIn(field, at, name);
  }
}

/** The output with no sign of a further page, as far as its schema allows. */
export function asLastPage(output: Json, validate: Validator): Json {
  // From the end, so that an item's index still holds when its turn comes.
  const signs = [...signsIn(output, "", "")].slice(0, MAX_EDITS).reverse();
  return signs.reduce((soFar, edits) => firstValid(soFar, edits, validate), output);
}
