import { MOCK_ORIGIN } from "../../core/contract/route.js";
import type { Contract } from "../../core/contract/schema.js";
import type { Reply } from "../../core/wire.js";

const ADDRESSES = ["location", "content-location", "link"];

/**
 * The reply with the service's own addresses turned into the sandbox's, so that a next page or a redirect stays in the
 * trace. This is not recorded, since a replay has another address.
 */
export function withOwnLinks(reply: Reply, { upstream, http, collection }: Contract, baseUrl: () => string): Reply {
  const present = ADDRESSES.filter((name) => name in reply.headers);
  if (present.length === 0 || (upstream && !http)) return reply;
  const service = new URL(upstream?.url ?? MOCK_ORIGIN);
  const root = service.pathname.replace(/\/$/, "");

  const ours = (address: string): string => {
    const [, origin, path = ""] = /^((?:https?:)?\/\/[^/?#]*)?(.*)$/is.exec(address) ?? [];
    const isOwn = !origin || (URL.canParse(origin, service) && new URL(origin, service).host === service.host);
    if (!isOwn || !`${path}/`.replace(/[?#]/, "/").startsWith(`${root}/`)) return address;
    return (origin ? baseUrl() : baseUrl().replace(/^\w+:\/\/[^/]*/, "")) + path.slice(root.length);
  };
  const rewritten = present.map((name) => {
    const value = reply.headers[name] as string;
    return [name, name === "link" ? value.replace(/(?<=<)[^<>]*(?=>)/g, ours) : ours(value)];
  });
  const body = collection?.paging?.next_url ? reply.body.replaceAll(MOCK_ORIGIN, baseUrl) : reply.body;
  return { ...reply, body, headers: { ...reply.headers, ...Object.fromEntries(rewritten) } };
}
