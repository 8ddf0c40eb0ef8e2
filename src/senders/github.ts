// The three operations of GitHub's REST API that issues need.
import { setTimeout as sleep } from "node:timers/promises";
import * as z from "zod";
import { messageOf, UserError } from "../core/errors.js";
import { asText, fieldOf, tryParse } from "../core/json.js";
import { retryAfterMs } from "../core/time.js";
import { exactDuration } from "../core/words.js";
import { withRetries } from "../network/retry.js";
import { excerpt } from "../report/terminal.js";

const issueSchema = z.object({
  number: z.int(),
  state: z.string(),
  html_url: z.string(),
  body: z.string().nullish(),
  pull_request: z.unknown().optional(),
});
export type GitHubIssue = z.output<typeof issueSchema>;

export interface Repository {
  apiUrl: string;
  /** `OWNER/REPO`. */
  name: string;
  token?: string;
  /** Told of each long wait. */
  note(message: string): void;
}

const MAX_TRIES = 5;
const MAX_WAIT_MS = 300_000;
const TIMEOUT_MS = 30_000;
// GitHub asks for a second between writes, and a minute after a rate limit that names no time.
const WRITE_GAP_MS = 1000;
const UNNAMED_WAIT_MS = 60_000;
const REMEDIES: Record<number, string> = {
  401: "Check the token in GITHUB_TOKEN",
  403: "The token needs access to the repository's issues",
  404: "Check the name and number, and that the token can see the repository",
};
const MAYBE_FILED = "The issue may have been filed. Run the command again: it looks before it files";

export class GitHub {
  private readonly issuesUrl: string;
  private limitedUntilMs = 0;
  private wroteMs = 0;

  constructor(private readonly repository: Repository) {
    this.issuesUrl = `${repository.apiUrl}/repos/${repository.name}/issues`;
  }

  /** Open and closed, oldest first, so that a new one shifts no page. Labels may have been dropped, so none is asked for. */
  async *issues(): AsyncGenerator<GitHubIssue> {
    const seen = new Set<string>();
    let url: string | undefined = `${this.issuesUrl}?state=all&direction=asc&per_page=100`;
    while (url) {
      if (seen.has(url)) throw this.error("its pages go round in a circle");
      seen.add(url);
      const page: GitHubReply<GitHubIssue[]> = await this.request(url, z.array(issueSchema));
      yield* page.value.filter(({ pull_request }) => !pull_request);
      const next: string | undefined = /<([^>]+)>;\s*rel="next"/.exec(page.link)?.[1];
      url = next && this.ownUrl(next);
    }
  }

  async read(number: number): Promise<GitHubIssue> {
    return (await this.request(`${this.issuesUrl}/${number}`, issueSchema)).value;
  }

  async create(issue: { title: string; body: string; labels: string[] }): Promise<GitHubIssue> {
    await sleep(Math.max(0, this.wroteMs + WRITE_GAP_MS - Date.now()));
    const { value } = await this.request(this.issuesUrl, issueSchema, JSON.stringify(issue));
    this.wroteMs = Date.now();
    return value;
  }

  /** A write is sent again only after a rate limit or a redirect, which show that it was not carried out. */
  private async request<T>(url: string, schema: z.ZodType<T>, body?: string): Promise<GitHubReply<T>> {
    const sendOnce = async (nth: number) => {
      await this.waitOutLimit();
      const { status, headers, text } = await this.send(url, body);
      const json = tryParse(text);
      const said = asText(fieldOf(json, "message"));
      const spent = headers.get("x-ratelimit-remaining") === "0";
      /** By a rate limit. */
      const refused =
        status === 429 || (status === 403 && (spent || headers.has("retry-after") || /rate limit/i.test(said)));
      if (refused || spent) this.limitedUntilMs = Date.now() + waitMsOf(headers, spent, nth);
      const location = [301, 302, 307, 308].includes(status) && headers.get("location");
      if (location) url = this.ownUrl(location);
      return { status, headers, json, said, refused, moved: Boolean(location) };
    };
    const { status, headers, json, said, refused } = await withRetries(sendOnce, {
      tries: MAX_TRIES,
      waitMs: (got, nth) => (got.refused || got.moved ? 0 : got.status >= 500 && !body ? nth * 500 : undefined),
    });
    const value = status < 300 ? schema.safeParse(json).data : undefined;
    if (value !== undefined) return { value, link: headers.get("link") ?? "" };
    if (status < 300) throw this.error("it did not answer as GitHub's API does. Check --github-api-url");
    const remedy = refused ? "Try again later" : status >= 500 && body ? MAYBE_FILED : REMEDIES[status];
    throw this.error([`HTTP ${status} ${said}`.trim(), remedy].filter(Boolean).join(". "));
  }

  private async send(url: string, body?: string): Promise<{ status: number; headers: Headers; text: string }> {
    const { token } = this.repository;
    const headers = {
      accept: "application/vnd.github+json",
      "user-agent": "toolquake",
      "x-github-api-version": "2022-11-28",
      ...(token && { authorization: `Bearer ${token}` }),
      ...(body && { "content-type": "application/json" }),
    };
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(url, { method: body ? "POST" : "GET", headers, body, redirect: "manual", signal });
      return { status: response.status, headers: response.headers, text: await response.text() };
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw this.error(`no answer (${cause}). ${body ? MAYBE_FILED : "Check the network and --github-api-url"}`);
    }
  }

  private async waitOutLimit(): Promise<void> {
    const waitMs = this.limitedUntilMs - Date.now();
    if (waitMs <= 0) return;
    if (waitMs > MAX_WAIT_MS)
      throw this.error(
        `its rate limit lasts another ${Math.ceil(waitMs / 60_000)} minutes. Run the command again then`,
      );
    this.repository.note(`Waiting ${exactDuration(waitMs)} for GitHub's rate limit`);
    await sleep(waitMs + 1);
  }

  /** The token goes to no other host. */
  private ownUrl(link: string): string {
    const url = URL.canParse(link, this.issuesUrl) ? new URL(link, this.issuesUrl) : undefined;
    if (url?.origin !== new URL(this.issuesUrl).origin)
      throw this.error("it pointed to another host, which is not followed");
    return url.href;
  }

  private error(message: string): UserError {
    const { name, token } = this.repository;
    return new UserError(`GitHub, ${name}: ${excerpt(token ? message.replaceAll(token, "[redacted]") : message, 500)}`);
  }
}

interface GitHubReply<T> {
  value: T;
  link: string;
}

function waitMsOf(headers: Headers, spent: boolean, tries: number): number {
  // By GitHub's clock, since ours may be off.
  const nowMs = Date.parse(headers.get("date") ?? "") || Date.now();
  const resetMs = spent ? Number.parseFloat(headers.get("x-ratelimit-reset") ?? "") * 1000 - nowMs : Number.NaN;
  const named = [retryAfterMs(headers.get("retry-after"), nowMs), resetMs];
  return named.find(Number.isFinite) ?? UNNAMED_WAIT_MS * 2 ** (tries - 1);
}
