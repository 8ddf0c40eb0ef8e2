import { type Command, InvalidArgumentError, Option } from "commander";
import { UserError } from "../../core/errors.js";
import { GitHub } from "../../senders/github.js";
import { type Io, warn } from "../output/print.js";
import { setting } from "./setting.js";

export interface GitHubOptions {
  github?: string;
  githubApiUrl?: string;
}

const TOKEN_VARIABLES = ["TOOLQUAKE_GITHUB_TOKEN", "GITHUB_TOKEN", "GH_TOKEN"];

export function addGitHubOptions(command: Command, purpose: string): Command {
  // It has no variable, so that nothing is filed by accident.
  const github = new Option("--github <owner/repo>", `${purpose}; the token is GITHUB_TOKEN`).argParser((text) => {
    if (/^[\w-]+\/(?!\.+$)[\w.-]+$/.test(text)) return text;
    throw new InvalidArgumentError("Give OWNER/REPO, as in acme/agent.");
  });
  const url = setting("--github-api-url <url>", "its API (default: GITHUB_API_URL, else https://api.github.com)");
  return command.addOption(github).addOption(url);
}

/** These errors quote neither the URL nor the token. */
export function chooseGitHub(
  io: Io,
  { github: name, githubApiUrl }: GitHubOptions,
  use: "read" | "write",
): GitHub | undefined {
  if (!name) return undefined;
  const given = githubApiUrl ?? (process.env.GITHUB_API_URL || "https://api.github.com");
  const url = URL.canParse(given) ? new URL(given) : undefined;
  const local = url?.protocol === "http:" && /^(localhost|127(\.\d+){3}|\[::1\])$/.test(url.hostname);
  if (!url || !(local || url.protocol === "https:") || url.username || url.password || url.search)
    throw new UserError("--github-api-url takes an https:// URL with no password or query, or http:// on loopback");
  const token = TOKEN_VARIABLES.map((variable) => process.env[variable]?.trim()).find(Boolean);
  if (!token && use === "write") throw new UserError("--github needs a token that may write issues. Set GITHUB_TOKEN");
  if (token && /[^!-~]/.test(token)) throw new UserError("the GitHub token holds a character that no token has");
  return new GitHub({ apiUrl: url.href.replace(/\/+$/, ""), name, token, note: (line) => warn(io, line) });
}
