import type { LoadedScenario } from "../config/scenarios.js";
import { UserError } from "../core/errors.js";
import { markerIn } from "../report/issue/marker.js";
import { safe, shortId } from "../report/terminal.js";
import type { GitHub, GitHubIssue } from "../senders/github.js";
import type { Tie } from "../store/issues.js";
import { withStoreOr } from "./lookup.js";

export interface GateOptions {
  issue: number;
  /** `OWNER/REPO`. */
  github?: string;
  baseline?: string;
  db: string;
}

/** The scenarios tied to `--issue`. A gate that would test less than what failed is refused. */
export async function gatedScenarios(
  all: LoadedScenario[],
  options: GateOptions,
  client?: GitHub,
): Promise<LoadedScenario[]> {
  const { issue, github } = options;

  const ties = await tiesOf(options, await client?.read(issue));
  for (const { scenario: name, rules, baseline } of ties) {
    if (baseline && !options.baseline)
      throw new UserError(
        safe(`issue ${issue} is about cost. Add --baseline; it was filed against run ${shortId(baseline)}`),
      );
    const found = all.find(({ scenario }) => scenario.test_id === name)?.scenario;
    if (!found)
      throw new UserError(safe(`issue ${issue} is about the scenario ${name}, which is not among these. Add its path`));
    const lacking = rules.filter((rule) => !found.faults.some(({ id }) => id === rule));
    if (lacking.length > 0)
      throw new UserError(
        safe(
          `${name} failed under ${lacking.join(", ")}, which it now lacks. Give the --profile that it had for issue ${issue}`,
        ),
      );
  }
  const tied = all.filter(
    ({ scenario }) => scenario.tags.includes(`issue-${issue}`) || ties.some((tie) => tie.scenario === scenario.test_id),
  );
  if (tied.length > 0) return tied;
  const remedy = github
    ? "It was not filed by toolquake issues, so tag"
    : "Look it up with --github OWNER/REPO, or tag";
  throw new UserError(`no scenario is tied to issue ${issue}. ${remedy} its scenarios issue-${issue}`);
}

async function tiesOf(options: GateOptions, filed?: GitHubIssue): Promise<Tie[]> {
  const { issue } = options;
  const stored = await withStoreOr(
    options.db,
    (store) => store.issues.tiesOf(issue),
    () => [],
  );
  const own = stored.filter(({ repository }) => repository === (options.github?.toLowerCase() ?? repository));
  const repositories = [...new Set(own.map(({ repository }) => repository))];
  if (repositories.length > 1)
    throw new UserError(`${repositories.join(" and ")} each have an issue ${issue}. Name one with --github`);
  return [...own, ...(markerIn(filed?.body ?? "")?.ties ?? [])];
}
