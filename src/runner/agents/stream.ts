import { createParser, type EventSourceMessage } from "eventsource-parser";
import { atPointer, isObject, type JsonObject, tryParse } from "../../core/json.js";
import { MAX_BODY_BYTES } from "../../core/limits.js";
import { BadReply, clipped, OVER_LIMIT, type TurnReply } from "./agent.js";
import { dialectReader } from "./dialects.js";
import { reportedIn } from "./reply.js";
import { Transcript } from "./transcript.js";

/** Where an event may hold the next piece of text: ours, then those of the usual model APIs. */
const PIECE_AT = [
  "/delta",
  "/text",
  "/content",
  "/token",
  "/delta/text",
  "/choices/0/delta/content",
  "/choices/0/delta/refusal",
];
/** Other events, such as `ping` or `tool`, are not what the user reads. */
const TEXT_EVENT = /^(message|TEXT_MESSAGE_\w+|.*(delta|token|chunk|text))$/;
/** The agent's own workings, which many streams send in pieces beside the answer. */
const BACKSTAGE = /reason|think|thought|tool|function|argument/i;

/** Builds an answer from server-sent events. The limit is on each event and each message, and not on the stream. */
export async function readStream(pieces: AsyncIterable<string>): Promise<TurnReply> {
  const said = new Transcript();
  const readDialect = dialectReader(said);
  let done = false;

  const onEvent = ({ event = "message", data }: EventSourceMessage): void => {
    done ||= data === "[DONE]";
    if (done) return;
    const value = tryParse(data);
    const fields: JsonObject = isObject(value) ? value : { delta: typeof value === "string" ? value : data };
    const type = typeof fields.type === "string" ? fields.type : event;
    const meaning = readDialect(type, fields);
    const aside = meaning === "aside" || BACKSTAGE.test(`${event} ${type}`);
    if (meaning === "failure" || event === "error" || type === "error" || (fields.error && !aside)) {
      // A failed response repeats the whole request before it says why.
      const cause = atPointer(fields, "/response/error");
      throw new Error(`it sent an error event: ${clipped(cause ? JSON.stringify({ type, error: cause }) : data)}`);
    }
    Object.assign(said.reported, reportedIn(meaning ? { ...fields, usage: null } : fields));
    if (aside) return;
    const piece = PIECE_AT.map((pointer) => atPointer(fields, pointer)).find(
      (found) => found && typeof found === "string",
    );
    if (typeof fields.output === "string") said.replace(fields.output);
    else if (typeof piece === "string" && TEXT_EVENT.test(event)) said.add(piece);
  };

  const parser = createParser({
    onEvent,
    maxBufferSize: MAX_BODY_BYTES,
    onError({ type }) {
      if (type === "max-buffer-size-exceeded") throw new BadReply(OVER_LIMIT);
    },
  });
  for await (const piece of pieces) {
    parser.feed(piece);
    if (done) break;
  }
  // Servers that are written by hand often leave out the last blank line.
  parser.feed("\n\n");
  return said.reply();
}
