/** The control token would let an agent read the faults and the true results. The others are not its to spend. */
const OWN_SECRETS = ["TOOLQUAKE_TOKEN", "TOOLQUAKE_JUDGE_KEY", "TOOLQUAKE_USER_KEY", "TOOLQUAKE_GITHUB_TOKEN"];

/** The environment for a program of the user's that we start. */
export function withoutOwnSecrets(environment: Record<string, string | undefined>): Record<string, string> {
  const kept = Object.entries(environment).filter(([name]) => !OWN_SECRETS.includes(name));
  return Object.fromEntries(kept) as Record<string, string>;
}
