import type { Contract, Upstream } from "../core/contract/schema.js";
import { UserError } from "../core/errors.js";
import type { ImportItem } from "./plan.js";

/** The definition as a proxy for the real service: the one at `url`, or else the one that its source names. */
export function forwarding(found: ImportItem, url?: string): ImportItem {
  if ("reason" in found) return found;
  const { draft } = found;
  const { http, auth } = draft.fields as Partial<Contract>;
  const { protocol, ...named } = draft.upstream ?? {};
  const address: Upstream = url === undefined ? named : { url: http ? withoutBasePath(url, http.path) : url };
  if (!address.url && !address.command)
    throw new UserError(`${found.source}: it names no server to forward to. Give one: --upstream URL`);
  const upstream = { ...address, protocol: address.command ? undefined : protocol };
  // The real service would not take a token of ours.
  const keys = auth?.query || auth?.header ? { ...auth, token_url: undefined } : undefined;
  return { ...found, draft: { ...draft, fields: { ...draft.fields, auth: keys, responses: undefined, upstream } } };
}

/** The route holds the base path already, so an address that ends in it would double it. */
function withoutBasePath(url: string, route: string): string {
  const { origin, pathname, search, username } = new URL(url);
  const repeated = `${route}/`.startsWith(pathname.replace(/\/?$/, "/"));
  return repeated && !search && !username ? origin : url;
}
