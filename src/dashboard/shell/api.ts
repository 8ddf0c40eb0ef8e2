// The only code that talks to the control port. The token goes in a header, and is kept for this tab alone.
import { type Query, withQuery } from "./route.js";

const TOKEN = "toolquake-token";

/** `locked` where the token was refused, `stored` after the page has written something, and `restarted` when another process answers. */
export const news = new EventTarget();

export function needsToken(): boolean {
  return "locked" in document.documentElement.dataset && sessionStorage.getItem(TOKEN) === null;
}

export async function unlock(token: string): Promise<void> {
  if (/[^ -~]/.test(token)) throw new Error("A token holds only ASCII letters, digits and signs.");
  sessionStorage.setItem(TOKEN, token);
  await request("api/traces?limit=1");
}

export async function request(
  path: string,
  init: RequestInit & { headers?: Record<string, string> } = {},
): Promise<Response> {
  const token = sessionStorage.getItem(TOKEN);
  const headers = { ...init.headers, ...(token !== null && { authorization: `Bearer ${token}` }) };
  const response = await fetch(path, { ...init, headers, cache: "no-store" }).catch(() => {
    throw new Error("The sandbox does not answer. Is toolquake serve still running?");
  });
  if (response.ok || response.status === 304) return response;
  if (response.status === 401) {
    sessionStorage.removeItem(TOKEN);
    news.dispatchEvent(new Event("locked"));
    throw new Error("That is not this sandbox's token.");
  }
  const { errors, detail = `The sandbox answered ${response.status}.` } = await response.json().catch(() => ({}));
  throw new Error(errors?.map(sentenceOf).join(" ") ?? detail);
}

/** A refused field's pointer is for programs. Its message names the field. */
function sentenceOf({ message }: { message: string }): string {
  return message
    .replace(/^"(\w+)"/, "The $1")
    .replace(/^./, (first) => first.toUpperCase())
    .replace(/[^.?]$/, "$&.");
}

export async function post<T>(path: string, body: object): Promise<T> {
  const response = await request(path, { method: "POST", body: JSON.stringify(body) });
  news.dispatchEvent(new Event("stored"));
  return response.json();
}

/** A plain link could not carry the token. */
export async function download(path: string, query: Query, name: string): Promise<void> {
  saveFile(await (await request(withQuery(path, query))).arrayBuffer(), name);
}

export function saveFile(content: BlobPart, name: string): void {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
