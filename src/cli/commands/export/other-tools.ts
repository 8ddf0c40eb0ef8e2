// The formats of `export` that other tools read. They go out a trace at a time, so a large run need not fit in memory.
import { isFileName, lookUp, withStore } from "../../../app/lookup.js";
import { sourcesOf } from "../../../app/sources.js";
import { UserError } from "../../../core/errors.js";
import { asStreamed } from "../../../core/replay/streamed.js";
import type { TraceDocument } from "../../../core/trace.js";
import { plural } from "../../../core/words.js";
import type { ArchivedRun } from "../../../evidence/archive.js";
import { isAttempt } from "../../../evidence/archive.js";
import type { Exported } from "../../../report/exported.js";
import { jsonlRow } from "../../../report/jsonl.js";
import { spansOf } from "../../../report/otlp/spans.js";
import { requestOf, type Span } from "../../../report/otlp/wire.js";
import { OtlpSender } from "../../../senders/otlp.js";
import type { Store } from "../../../store/store.js";
import { wholeTrace } from "../../../store/streamed-trace.js";
import { sendPieces } from "../../output/pieces.js";
import { type Io, print } from "../../output/print.js";
import type { ExportOptions } from "./options.js";

type Spans = AsyncIterable<Span>;

export async function exportForOtherTools(io: Io, id: string, options: ExportOptions): Promise<void> {
  const { db, format, endpoint } = options;
  const sender = endpoint === undefined ? undefined : new OtlpSender(tracesUrl(endpoint), headersFromEnvironment());
  const sendSpans = (spans: Spans): Promise<void> =>
    sender ? post(io, spans, sender, options) : sendPieces(io, options, otlpText(spans));
  await lookUp(id, db, {
    run(run, store) {
      const attempts = attemptsOf(run, store);
      return format === "otlp" ? sendSpans(spansOfAll(attempts)) : sendPieces(io, options, jsonlText(attempts));
    },
    async trace(trace) {
      if (format === "jsonl" && !isAttempt(trace.outline))
        throw new UserError(
          "a row needs the user's input and the agent's answer, and only a run records those. Use --format otlp",
        );
      const attempt = isFileName(id) ? undefined : await verdictOf(trace.outline, db);
      if (format === "otlp") return sendSpans(spansOf(trace, attempt));
      return sendPieces(io, options, jsonlRow({ trace: await wholeTrace(trace), attempt }));
    },
  });
}

async function* attemptsOf(run: ArchivedRun, store: Store): AsyncGenerator<Exported> {
  const { traceOf } = sourcesOf(run, store);
  for (const attempt of run.attempts) yield { trace: await traceOf(attempt), attempt, runId: run.run_id };
}

async function verdictOf(trace: TraceDocument, db: string): Promise<Exported["attempt"]> {
  const run = isAttempt(trace) ? await withStore(db, (store) => store.runs.read(trace.attempt.run_id)) : undefined;
  return run?.attempts.find(({ trace_id }) => trace_id === trace.trace_id);
}

async function* spansOfAll(items: AsyncIterable<Exported>): Spans {
  for await (const { trace, attempt } of items) if (trace) yield* spansOf(asStreamed(trace), attempt);
}

async function* jsonlText(items: AsyncIterable<Exported>): AsyncGenerator<string> {
  for await (const item of items) yield jsonlRow(item);
}

/** One request, on one line. */
async function* otlpText(spans: Spans): AsyncGenerator<string> {
  const [head, tail] = JSON.stringify(requestOf([null])).split("null");
  let comma = "";
  yield head as string;
  for await (const span of spans) {
    yield comma + JSON.stringify(span);
    comma = ",";
  }
  yield `${tail}\n`;
}

async function post(io: Io, spans: Spans, sender: OtlpSender, options: ExportOptions): Promise<void> {
  for await (const span of spans) await sender.add(span);
  await sender.flush();
  print(io, options, { spans: sender.sent }, () => [`Sent ${plural(sender.sent, "span")}`]);
}

/** Both a receiver's base URL and its URL for traces will do. */
function tracesUrl(endpoint: string): URL {
  const url = /^https?:\/\//i.test(endpoint) && URL.canParse(endpoint) ? new URL(endpoint) : undefined;
  if (!url || url.username || url.password)
    throw new UserError("--endpoint takes a URL such as http://localhost:4318. Keys go in OTEL_EXPORTER_OTLP_HEADERS");
  url.pathname = `${url.pathname.replace(/(\/v1\/traces)?\/*$/, "")}/v1/traces`;
  return url;
}

/** `name=value,name=value`, percent-encoded. The error quotes none of it. */
function headersFromEnvironment(): Record<string, string> {
  const name = process.env.OTEL_EXPORTER_OTLP_TRACES_HEADERS
    ? "OTEL_EXPORTER_OTLP_TRACES_HEADERS"
    : "OTEL_EXPORTER_OTLP_HEADERS";
  const entries = (process.env[name] ?? "").split(",").filter((entry) => entry.trim() !== "");
  try {
    const pairs = entries.map((entry): [string, string] => {
      const [, key = "", value = ""] = /^([^=]*)=(.*)$/s.exec(entry) ?? [];
      return [key.trim(), decodeURIComponent(value.trim())];
    });
    return Object.fromEntries(new Headers(pairs));
  } catch {
    throw new UserError(`${name} is not a list of headers. Write it as name=value,name=value`);
  }
}
