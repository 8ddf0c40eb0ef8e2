import { traceJson } from "../../../app/formats.js";
import type { StreamedTrace } from "../../../core/replay/streamed.js";
import { isAttempt, isLogged } from "../../../evidence/archive.js";
import { conversationLines, doubtLines } from "../../../report/conversation.js";
import { colorsFor } from "../../../report/terminal.js";
import { TimelineText } from "../../../report/trace.js";
import { gradeAlone } from "../../../search/bare-trace.js";
import { wholeTrace } from "../../../store/streamed-trace.js";
import { printPieces } from "../../output/pieces.js";
import type { Io, Printing } from "../../output/print.js";

export async function showTrace(io: Io, trace: StreamedTrace, { json }: Printing): Promise<void> {
  if (json) return printPieces(io, traceJson(trace));
  const [{ outline }, colors] = [trace, colorsFor(io.stdout)];
  const timeline = new TimelineText(outline, colors);
  for await (const call of trace.calls()) timeline.add(call);
  const lines = [
    ...timeline.lines,
    ...(isAttempt(outline) || isLogged(outline) ? conversationLines(outline, colors) : []),
    ...(isLogged(outline) ? doubtLines(gradeAlone(await wholeTrace(trace)), colors) : []),
  ];
  io.stdout.write(`${lines.join("\n")}\n`);
}
