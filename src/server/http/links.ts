// A service's own addresses become the sandbox's, so that a next page, a redirect or a cookie stays in the trace.
// This is not recorded, since a replay has another address.
import { ADDRESS_HEADER, MOCK_ORIGIN, OWN_KEY } from "../../core/contract/route.js";
import type { Contract } from "../../core/contract/schema.js";
import type { Reply } from "../../core/wire.js";
import type { ToolRequest } from "../tool-request.js";

function serviceOf({ upstream }: Contract): { service: URL; root: string } {
  const service = new URL(upstream?.url ?? MOCK_ORIGIN);
  return { service, root: service.pathname.replace(/\/$/, "") };
}

const isUnder = (path: string, root: string): boolean => `${path}/`.replace(/[?#]/, "/").startsWith(`${root}/`);

export function withOwnLinks(reply: Reply, contract: Contract, incoming: ToolRequest): Reply {
  const present = Object.keys(reply.headers).filter((name) => ADDRESS_HEADER.test(name));
  if (present.length === 0 || (contract.upstream && !contract.http)) return reply;
  const { service, root } = serviceOf(contract);

  const ours = (recorded: string): string => {
    const address = recorded.replace(/(?<=[?&])([^?&=]+)=([^&#]*)/g, (pair, name, value) =>
      value === OWN_KEY ? `${name}=${encodeURIComponent(incoming.query.get(name) ?? "")}` : pair,
    );
    const [, origin, path = ""] = /^((?:https?:)?\/\/[^/?#]*)?(.*)$/is.exec(address) ?? [];
    const isOwn = !origin || (URL.canParse(origin, service) && new URL(origin, service).host === service.host);
    if (!isOwn || !isUnder(path, root)) return address;
    return (origin ? incoming.baseUrl : incoming.prefix) + path.slice(root.length);
  };
  const rewritten = present.map((name) => {
    const value = reply.headers[name] as string;
    return [name, name === "link" ? value.replace(/(?<=<)[^<>]*(?=>)/g, ours) : ours(value)];
  });
  const hasOwnAddress = contract.collection?.paging?.next_url;
  const body = hasOwnAddress ? reply.body.replaceAll(MOCK_ORIGIN, () => incoming.baseUrl) : reply.body;
  return { ...reply, body, headers: { ...reply.headers, ...Object.fromEntries(rewritten) } };
}

/** A client would not take a cookie for another host from us, nor send it back under another path. */
export function ownCookie(cookie: string, contract: Contract, { prefix }: ToolRequest): string {
  const { root } = serviceOf(contract);
  // One for the whole site stays so, which its prefix `__Host-` may demand.
  const ours = (path: string): string =>
    path === "/" || !contract.http || !isUnder(path, root) ? "/" : prefix + path.slice(root.length) || "/";
  return cookie.replace(/;\s*domain=[^;]*/i, "").replace(/(?<=;\s{0,9}path=)[^;]*/i, ours);
}
