import { UserError } from "../core/errors.js";
import { jsonText } from "../core/json.js";
import { documentPieces, type StreamedTrace } from "../core/replay/streamed.js";
import type { ArchivedRun } from "../evidence/archive.js";
import { isAttempt } from "../evidence/archive.js";
import type { Sources } from "../report/failure.js";
import { shortId } from "../report/terminal.js";
import { startOfTrace } from "../store/streamed-trace.js";

export type Format = keyof typeof RUN_FORMATS;

export const RUN_FORMATS = {
  json: async (run) => jsonText(run),
  junit: async (run, sources) => (await import("../report/junit.js")).junitReport(run, sources),
  html: async (run, sources) => (await import("../report/html.js")).htmlReport(run, sources),
} satisfies Record<string, (run: ArchivedRun, sources: Sources) => Promise<string>>;

/** Nobody reads a longer export, so it is not indented. */
const MAX_INDENTED_BYTES = 32 * 2 ** 20;

/** What cannot be exported is refused before the first piece. */
export async function traceText(trace: StreamedTrace, format: Format): Promise<string | AsyncIterable<string>> {
  const { outline } = trace;
  if (format === "html") {
    const [{ traceHtml }, { MAX_CALLS }] = [await import("../report/html.js"), await import("../views/timeline.js")];
    return traceHtml(await startOfTrace(trace, MAX_CALLS), trace.count);
  }
  if (format === "junit") {
    const remedy = isAttempt(outline)
      ? `Its run is ${shortId(outline.attempt.run_id)}`
      : "toolquake show lists the runs";
    throw new UserError(`JUnit reports a run, and this is a trace. ${remedy}`);
  }
  let bytes = 0;
  for await (const piece of traceJson(trace)) {
    bytes += Buffer.byteLength(piece);
    if (bytes > MAX_INDENTED_BYTES) return traceJson(trace, "");
  }
  return traceJson(trace);
}

export async function* traceJson(trace: StreamedTrace, gap = "  "): AsyncGenerator<string> {
  yield* documentPieces(trace, gap);
  yield "\n";
}
