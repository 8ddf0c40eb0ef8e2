// The client's side of OTLP over HTTP.

import { messageOf, UserError } from "../core/errors.js";
import { asText, fieldOf, type Json, tryParse } from "../core/json.js";
import { retryAfterMs } from "../core/time.js";
import { plural } from "../core/words.js";
import { withRetries } from "../network/retry.js";
import { requestOf, type Span } from "../report/otlp/wire.js";
import { excerpt } from "../report/terminal.js";

const JSON_TYPE = "application/json";
const PROTOBUF_TYPE = "application/x-protobuf";
const RETRYABLE = [429, 502, 503, 504];
const MAX_TRIES = 4;

const TIMEOUT_MS = 30_000;
// Receivers refuse requests of a few MiB.
const BATCH_CHARS = 1_000_000;

export class OtlpSender {
  sent = 0;
  private batch: Span[] = [];
  private chars = 0;
  private type = JSON_TYPE;

  constructor(
    private readonly url: URL,
    private readonly headers: Record<string, string>,
  ) {}

  async add(span: Span): Promise<void> {
    const chars = JSON.stringify(span).length;
    if (this.chars + chars > BATCH_CHARS) await this.flush();
    this.batch.push(span);
    this.chars += chars;
  }

  async flush(): Promise<void> {
    if (this.batch.length === 0) return;
    const { response, bytes } = await withRetries(() => this.post(), {
      tries: MAX_TRIES,
      waitMs: ({ response: { status, headers } }, nth) =>
        RETRYABLE.includes(status)
          ? (retryAfterMs(headers.get("retry-after"), Date.now()) ?? 250 * 2 ** nth)
          : undefined,
    });
    const { status, headers } = response;
    // Some receivers take only protobuf.
    if (status === 415 && this.type === JSON_TYPE) {
      this.type = PROTOBUF_TYPE;
      return this.flush();
    }
    if (status >= 300) throw this.error(`HTTP ${status} ${bytes}`.trim());
    const type = headers.get("content-type") ?? "";
    if (type.includes("html")) throw this.error("it answered with a web page, so it is no OTLP receiver");
    const answer = type.includes("protobuf")
      ? (await import("./otlp-protobuf.js")).decodeResponse(bytes)
      : tryParse(`${bytes}`);
    const partial = fieldOf(answer as Json, "partialSuccess");
    const rejected = Number(fieldOf(partial, "rejectedSpans") ?? 0);
    this.sent += this.batch.length - rejected;
    if (rejected > 0)
      throw this.error(
        `it rejected ${plural(rejected, "span")}: ${asText(fieldOf(partial, "errorMessage")) || "no reason"}`,
      );
    [this.batch, this.chars] = [[], 0];
  }

  private async post(): Promise<{ response: Response; bytes: Buffer }> {
    const body =
      this.type === JSON_TYPE
        ? JSON.stringify(requestOf(this.batch))
        : ((await import("./otlp-protobuf.js")).encodeRequest(this.batch) as BodyInit);
    const headers = { ...this.headers, "content-type": this.type };
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(this.url, { method: "POST", headers, body, redirect: "manual", signal });
      return { response, bytes: Buffer.from(await response.arrayBuffer()) };
    } catch (error) {
      const cause = messageOf((error as Error).cause ?? error);
      throw this.error(`no answer (${cause}). Is it an OTLP/HTTP port, such as 4318?`);
    }
  }

  private error(message: string): UserError {
    const secrets = Object.values(this.headers).flatMap((value) => value.split(" ").at(-1) || []);
    const clean = secrets.reduce((rest, secret) => rest.replaceAll(secret, "[redacted]"), message);
    return new UserError(
      `${this.url.origin}${this.url.pathname}: ${excerpt(clean, 300)} (${plural(this.sent, "span")} sent)`,
    );
  }
}
