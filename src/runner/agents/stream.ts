import { createParser, type EventSourceMessage } from "eventsource-parser";
import { atPointer, isObject, type JsonObject, tryParse } from "../../core/json.js";
import { BadReply, clipped, type Reported, type TurnReply } from "./agent.js";
import { reportedIn } from "./reply.js";

/** Where an event may hold the next piece of text: ours, then those of the usual model APIs. */
const PIECE_AT = ["/delta", "/text", "/content", "/token", "/delta/text", "/choices/0/delta/content"];
/** Other events, such as `ping` or `tool`, are not what the user reads. */
const TEXT_EVENT = /^(message|.*(delta|token|chunk|text))$/;
/** The agent's own workings, which many streams send in pieces beside the answer. */
const BACKSTAGE = /reason|think|thought|tool|function|argument/i;

/** Builds an answer from server-sent events: pieces add up, and an `output` is a whole message that replaces them. */
class Transcript {
  done = false;
  private firstVisible?: string;
  private firstComplete?: string;
  private latest?: string;
  private pieces = "";
  private reported: Reported = {};

  hear({ event = "message", data }: EventSourceMessage): void {
    this.done ||= data === "[DONE]";
    if (this.done) return;
    const value = tryParse(data);
    const fields: JsonObject = isObject(value) ? value : { delta: typeof value === "string" ? value : data };
    const type = typeof fields.type === "string" ? fields.type : "";
    if (event === "error" || type === "error" || (fields.error && !BACKSTAGE.test(`${event} ${type}`)))
      throw new Error(`it sent an error event: ${clipped(data)}`);
    this.reported = { ...this.reported, ...reportedIn(fields) };
    if (BACKSTAGE.test(`${event} ${type}`)) return;
    const piece = PIECE_AT.map((pointer) => atPointer(fields, pointer)).find((found) => typeof found === "string");
    if (typeof fields.output === "string") {
      this.firstComplete ??= fields.output;
      this.pieces = "";
      this.show(fields.output);
    } else if (piece && TEXT_EVENT.test(event)) {
      this.pieces += piece;
      this.show(this.pieces);
    }
  }

  said(): TurnReply {
    const final = this.latest;
    if (final === undefined) throw new BadReply('the stream ended with no "delta" or "output" in any event');
    const answer = { first_visible: this.firstVisible ?? final, first_complete: this.firstComplete ?? final, final };
    return { answer, ...this.reported };
  }

  private show(text: string): void {
    this.latest = text;
    if (this.firstVisible === undefined && text.trim()) this.firstVisible = text;
  }
}

export async function readStream(pieces: AsyncIterable<string>): Promise<TurnReply> {
  const transcript = new Transcript();
  const parser = createParser({ onEvent: (event) => transcript.hear(event) });
  for await (const piece of pieces) {
    parser.feed(piece);
    if (transcript.done) break;
  }
  // Servers that are written by hand often leave out the last blank line.
  parser.feed("\n\n");
  return transcript.said();
}
