import type { Command } from "commander";
import { bundled } from "../../../config/files.js";
import { loadScenarios } from "../../../config/scenarios.js";
import type { ArchivedRun } from "../../../grading/archive.js";
import { attemptLines } from "../../../report/failure.js";
import { colorsFor, shortId } from "../../../report/terminal.js";
import { setupFor } from "../../../runner/opening.js";
import { planRun } from "../../../runner/plan.js";
import type { Store } from "../../../store/store.js";
import { LOOPBACK } from "../../../wiring/host.js";
import { withStore } from "../../../wiring/lookup.js";
import { dbFlag, sourcesOf } from "../../../wiring/sources.js";
import { divergenceOfRerun, rerun } from "../../jobs/replay-attempt.js";
import { runJob } from "../../jobs/running.js";
import { chooseAgent } from "../../options/agent.js";
import { dbOption, integerFrom, jsonOption } from "../../options/setting.js";
import { EXIT, print } from "../../output/print.js";
import { stormAndShrink } from "./search.js";
import { type DemoServerOptions, serveDemoAgent } from "./server.js";

interface DemoOptions extends DemoServerOptions {
  db: string;
  serve?: string;
}

const SCENARIO = "checkout";
const SEED = "demo";

export function define(command: Command): void {
  command
    .description("take the tour, or serve a reference agent")
    .option("--serve <name>", "serve naive or careful as an agent's URL")
    .option("--host <address>", "with --serve, its address", LOOPBACK)
    .option("--port <number>", "with --serve, its port; 0 picks a free one", integerFrom(0, 65_535), 8000)
    .addOption(dbOption())
    .addOption(jsonOption())
    .action((options: DemoOptions) =>
      options.serve === undefined
        ? withStore(options.db, (store) => tour(store, options), { create: true })
        : serveDemoAgent(options.serve, options),
    );
}

async function tour(store: Store, options: DemoOptions): Promise<void> {
  const out = options.json ? process.stderr : process.stdout;
  const colors = colorsFor(out);
  const say = (...lines: string[]): void => void out.write(`${lines.join("\n")}\n\n`);
  const tell = async (run: ArchivedRun, ...more: string[]): Promise<ArchivedRun> => {
    for (const attempt of run.attempts)
      say(
        ...(await attemptLines(attempt, sourcesOf(run, store), colors)),
        ...more.map((line) => `      ${colors.dim(line)}`),
      );
    return run;
  };

  const all = loadScenarios([bundled("scenarios")], { contracts: [bundled("contracts")] });
  const scenarios = all.filter(({ scenario }) => scenario.test_id === SCENARIO);
  const tasks = planRun(scenarios, SEED, 1).slice(0, 1);
  const job = {
    chosen: await chooseAgent({ agent: "demo:naive" }),
    tasks,
    seed: SEED,
    setup: setupFor(scenarios),
    local: true,
  };
  say(
    colors.bold("1. A payment goes through, and its reply is lost. A naive agent tries again."),
    colors.dim(`   The user: "${tasks[0]?.input}"`),
  );
  const naive = await tell(await runJob(job, store, { quiet: true }));
  const [failed] = naive.attempts;
  const trace = failed?.status === "FAIL" && (await sourcesOf(naive, store).traceOf(failed));
  if (!trace) {
    process.exitCode = EXIT.notJudged;
    return;
  }

  say(colors.bold("2. The failure replays: the same fault, at the same call."));
  const replay = await rerun(trace, store, { agent: "demo:naive", quiet: true });
  await tell(replay, ...(await divergenceOfRerun(replay, store)));

  say(colors.bold("3. A careful agent meets that very fault."));
  const careful = await tell(await rerun(trace, store, { agent: "demo:careful", quiet: true }));

  say(colors.bold("4. Random faults make the naive agent charge twice. Which of them did it?"));
  const finding = scenarios[0] && (await stormAndShrink(scenarios[0], job, store, say, colors));

  const prefix = process.env.npm_lifecycle_event === "demo" ? ["In this checkout, put npx before each command."] : [];
  say(
    colors.dim("Both agents are rule-based programs, not language models."),
    `See the report:   toolquake export ${shortId(naive.run_id)} --format html --out report.html${dbFlag(store)}`,
    `See it drawn:     toolquake serve${dbFlag(store)}, then open the dashboard at http://127.0.0.1:4701`,
    "Test your agent:  toolquake init, then toolquake run scenarios --agent URL",
    ...prefix.map(colors.dim),
  );
  if (options.json) print(options, { naive, replay, careful, finding }, () => []);
  if (replay.counts.FAIL !== 1 || careful.counts.PASS !== 1 || finding?.status !== "confirmed")
    process.exitCode = EXIT.failed;
}
