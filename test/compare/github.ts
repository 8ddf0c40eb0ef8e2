// A stand-in for GitHub's issues API. test/interop holds it against GitHub's published description.
import { serverAt } from "./support.js";

export const TOKEN = "stand-in-token-4f9c1a7e";
const WHEN = "2026-01-05T09:00:00Z";

/** `interfere` may answer a request first, as `serverAt` asks, or with "lose" have its reply lost. */
export async function standIn(interfere = () => undefined) {
  const [issues, exchanges] = [[], []];
  const add = ({ title = "Other", body = null, labels = [], ...more }) => {
    const number = issues.length + 1;
    const url = `${server.url}/repos/acme/agent/issues/${number}`;
    const links = Object.fromEntries(
      ["", "html_", "repository_", "labels_", "comments_", "events_"].map((name) => [`${name}url`, url]),
    );
    const unset = { assignee: null, milestone: null, user: null, closed_at: null, comments: 0, locked: false };
    const times = { created_at: WHEN, updated_at: WHEN };
    issues.push({
      id: number,
      node_id: `I_${number}`,
      number,
      state: "open",
      title,
      body,
      labels,
      ...links,
      ...unset,
      ...times,
      ...more,
    });
    return issues.at(-1);
  };
  const answer = ({ method, url, headers, bytes }) => {
    if (headers.authorization !== `Bearer ${TOKEN}`) return [401, { message: "Bad credentials" }];
    const [found, number] = /^\/repos\/acme\/agent\/issues(?:\/(\d+))?$/.exec(url.pathname) ?? [];
    if (!found || number > issues.length) return [404, { message: "Not Found" }];
    if (number) return [200, issues[number - 1]];
    if (method === "POST") return [201, add(JSON.parse(bytes))];
    const { state = "open", direction = "desc", page = 1, per_page = 30 } = Object.fromEntries(url.searchParams);
    const all = issues.filter((issue) => state === "all" || issue.state === state);
    const size = Math.min(100, per_page);
    const next = new URL(url);
    next.searchParams.set("page", Number(page) + 1);
    const link = page * size < all.length ? { link: `<${next}>; rel="next"` } : {};
    return [200, (direction === "asc" ? all : all.reverse()).slice((page - 1) * size, page * size), link];
  };
  const server = await serverAt((request, nth) => {
    const other = interfere(request, nth);
    if (Array.isArray(other)) return other;
    const reply = answer(request);
    exchanges.push({ request, reply });
    return other === "lose" ? undefined : reply;
  });
  // Every variable that could name another host or token is set.
  const env = { TOOLQUAKE_GITHUB_API_URL: server.url, TOOLQUAKE_GITHUB_TOKEN: "", GITHUB_TOKEN: TOKEN, GH_TOKEN: "" };
  return { ...server, issues, exchanges, add, env };
}
