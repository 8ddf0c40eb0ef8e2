import type { VNode } from "preact";
import { render } from "preact-render-to-string";
import type { TraceDocument } from "../core/trace.js";
import { plural } from "../core/words.js";
import type { ArchivedRun } from "../evidence/archive.js";
import { worstFirst } from "../evidence/order.js";
import { Attempt, opensAtFirst } from "../views/attempt.js";
import { titleOf } from "../views/figures.js";
import { Overview, Scenarios } from "../views/overview.js";
import { progressWords } from "../views/progress.js";
import { STYLE } from "../views/style.js";
import { Timeline } from "../views/timeline.js";
import type { Sources } from "./failure.js";
import { shortId } from "./terminal.js";

// The page has no script and loads nothing, and this holds it to that whatever an agent said.
const POLICY = "default-src 'none'; style-src 'unsafe-inline'";

function page(title: string, parts: string[]): string {
  const head = render(
    <>
      <meta charset="utf-8" />
      <meta http-equiv="Content-Security-Policy" content={POLICY} />
      <meta name="viewport" content="width=device-width, initial-scale=1" />
      <title>{`${title} · toolquake`}</title>
    </>,
  );
  return `<!doctype html>\n<html lang="en"><head>${head}<style>${STYLE}</style></head><body><main>\n${parts.join("\n")}\n</main></body></html>\n`;
}

function Header({ title, facts }: { title: string; facts: string[] }): VNode {
  return (
    <header>
      <p class="brand">toolquake</p>
      <h1>{title}</h1>
      <p class="muted">{facts.join(" · ")}</p>
    </header>
  );
}

const readable = (time: string): string => `${time.slice(0, 16).replace("T", " ")} UTC`;

/** One file that needs nothing else. Attempts are drawn one at a time, so only their markup is kept. */
export async function htmlReport(run: ArchivedRun, sources: Sources): Promise<string> {
  const attempts = run.attempts.toSorted(worstFirst);
  const worstOf = new Map(attempts.toReversed().map(({ scenario, attempt_id }) => [scenario, attempt_id]));
  const facts = [`agent ${run.agent}`, `run ${shortId(run.run_id)}`, `seed ${run.seed}`, readable(run.started_at)];
  const parts = [
    render(
      <>
        <Header title={titleOf(run)} facts={facts} />
        {progressWords(run) && <p>This run {progressWords(run)}.</p>}
        <Overview run={run} />
        <h2>Scenarios</h2>
        <Scenarios run={run} linkTo={(scenario) => `#${worstOf.get(scenario)}`} />
        <h2>Attempts</h2>
      </>,
    ),
  ];
  for (const [index, attempt] of attempts.entries()) {
    const trace = await sources.traceOf(attempt);
    const shown = { attempt, trace, replay: trace && sources.replayOf(attempt), open: opensAtFirst(attempts, index) };
    parts.push(render(<Attempt {...shown} repeated={run.pass_k !== null} />));
  }
  return page(titleOf(run), parts);
}

/** The page shows only the first `MAX_CALLS`, so `trace` need not have all `count` of them. */
export function traceHtml(trace: TraceDocument, count = trace.calls.length): string {
  const title = `Trace ${trace.trace_id}`;
  const facts = [plural(count, "call"), `seed ${trace.seed}`, readable(trace.started_at)];
  return page(title, [
    render(<Header title={title} facts={facts} />),
    render(<Timeline trace={trace} count={count} />),
  ]);
}
