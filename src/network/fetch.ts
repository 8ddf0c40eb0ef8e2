import { fetch } from "undici";
import { dispatcher } from "./proxy.js";

/** `fetch` by way of the proxy, for packages that ask for one. Node's own need not fit this undici's dispatcher. */
export function fetchByProxy(url: string | URL, init?: RequestInit): Promise<Response> {
  const headers = [...new Headers(init?.headers)];
  return fetch(url, { ...(init as object), headers, dispatcher }) as unknown as Promise<Response>;
}
