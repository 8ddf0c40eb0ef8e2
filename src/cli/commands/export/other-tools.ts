// The formats of `export` that other tools read. They go out a trace at a time, so a large run need not fit in memory.
import { isFileName, lookUp, withStore } from "../../../app/lookup.js";
import { sourcesOf } from "../../../app/sources.js";
import { UserError } from "../../../core/errors.js";
import type { TraceDocument } from "../../../core/trace.js";
import { plural } from "../../../core/words.js";
import type { ArchivedRun } from "../../../evidence/archive.js";
import { isAttempt } from "../../../evidence/archive.js";
import type { Exported } from "../../../report/exported.js";
import { jsonlRow } from "../../../report/jsonl.js";
import { spansOf } from "../../../report/otlp/spans.js";
import { requestOf } from "../../../report/otlp/wire.js";
import { OtlpSender } from "../../../senders/otlp.js";
import type { Store } from "../../../store/store.js";
import { printPieces, writePieces } from "../../output/pieces.js";
import { type Io, print } from "../../output/print.js";
import type { ExportOptions } from "./options.js";

type Items = AsyncIterable<Exported> | Exported[];

export async function exportForOtherTools(io: Io, id: string, options: ExportOptions): Promise<void> {
  const { db, format, endpoint } = options;
  const sender = endpoint === undefined ? undefined : new OtlpSender(tracesUrl(endpoint), headersFromEnvironment());
  const deliver = (items: Items): Promise<void> =>
    sender
      ? post(io, items, sender, options)
      : write(io, format === "otlp" ? otlpText(items) : jsonlText(items), options);
  await lookUp(id, db, {
    run: (run, store) => deliver(attemptsOf(run, store)),
    async trace(trace) {
      if (format === "jsonl" && !isAttempt(trace))
        throw new UserError(
          "a row needs the user's input and the agent's answer, and only a run records those. Use --format otlp",
        );
      return deliver([isFileName(id) ? { trace } : await withVerdict(trace, db)]);
    },
  });
}

async function* attemptsOf(run: ArchivedRun, store: Store): AsyncGenerator<Exported> {
  const { traceOf } = sourcesOf(run, store);
  for (const attempt of run.attempts) yield { trace: await traceOf(attempt), attempt, runId: run.run_id };
}

async function withVerdict(trace: TraceDocument, db: string): Promise<Exported> {
  const run = isAttempt(trace) ? await withStore(db, (store) => store.runs.read(trace.attempt.run_id)) : undefined;
  return { trace, attempt: run?.attempts.find(({ trace_id }) => trace_id === trace.trace_id) };
}

async function* jsonlText(items: Items): AsyncGenerator<string> {
  for await (const item of items) yield jsonlRow(item);
}

/** One request, on one line. */
async function* otlpText(items: Items): AsyncGenerator<string> {
  const [head, tail] = JSON.stringify(requestOf([null])).split("null");
  let comma = "";
  yield head as string;
  for await (const item of items) {
    for (const span of spansOf(item)) {
      yield comma + JSON.stringify(span);
      comma = ",";
    }
  }
  yield `${tail}\n`;
}

async function write(io: Io, pieces: AsyncIterable<string>, options: ExportOptions): Promise<void> {
  const { out } = options;
  if (out === undefined) return printPieces(io, pieces);
  await writePieces(io, out, pieces);
  print(io, options, { out }, () => [`Wrote ${out}`]);
}

async function post(io: Io, items: Items, sender: OtlpSender, options: ExportOptions): Promise<void> {
  for await (const item of items) for (const span of spansOf(item)) await sender.add(span);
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
