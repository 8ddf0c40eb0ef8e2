import type { Paging } from "../../core/contract/collection.js";
import { snakeCase } from "../../core/contract/plausible.js";
import type { Outline } from "./outline.js";

const ARGUMENTS = {
  size: /^(limit|per_?page|page_?size|page\[(size|limit)\]|max_?(results|items)|size|count|\$top|first)$/,
  page: /^(page(_?(number|num|no))?|page\[number\])$/,
  offset: /^(offset|page\[offset\]|\$?skip|start(_(at|index))?)$/,
  after: /^(starting_after|after(_id)?|since_id)$/,
  cursor:
    /^((start_|next_|page_)?cursor|page\[(cursor|after)\]|(next_)?(page|next|continuation|pagination)_token|marker)$/,
};

const FIELDS = {
  more: /^((has|is)_?)?(more|next|truncated)(_(pages?|results|items))?$/,
  next: /^(next(_page)?(_(cursor|token|offset|marker))?|(end|after)_cursor|cursor|after|continuation_token)$/,
  next_url: /^next(_?page)?_?(url|uri|link|href)$/,
  last: /^last_id$/,
  total: /^(total(_?(count|results|items|records|size|entries|elements))?|count)$/,
};

/** How a list is paged, by the names of its query's arguments and its reply's fields. */
export function pagingOf(query: string[], reply: Outline): Paging | undefined {
  const paging: Paging = {};
  for (const [role, pattern] of Object.entries(ARGUMENTS))
    paging[role as keyof Paging] = query.find((name) => pattern.test(snakeCase(name)));
  if (!Object.values(paging).some(Boolean)) return undefined;

  const paths = reply.paths(3).filter((path) => !reply.at(path).is("object") && !reply.at(path).is("array"));
  for (const [role, pattern] of Object.entries(FIELDS)) {
    const fits = (path: string): boolean =>
      pattern.test(
        snakeCase(path)
          .replace(/^next_page\./, "next_")
          .replace(/.*\./, ""),
      ) && reply.at(path).is("boolean") === (role === "more");
    paging[role as keyof Paging] = paths.find(fits);
  }
  const { next, after, cursor } = paging;
  // A bare `next` that is text is an address, unless the list takes a cursor.
  const isAddress = next && /(^|\.)next(_page)?$/.test(next) && reply.at(next).is("string");
  if (isAddress && (!cursor || /links/.test(next))) return { ...paging, next: undefined, next_url: next };
  // An `after` that is fed from the reply is a cursor like any other.
  return next && after && !cursor ? { ...paging, after: undefined, cursor: after } : paging;
}
