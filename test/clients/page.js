// docs/clients.md, from what the stacks did.
import { ROWS, STACKS } from "./plan.js";

const EXCERPT_CHARS = 140;

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Whether an error was delivered, and the text gives neither its status nor its words. */
function hidesCause({ text, calls }) {
  const { status, body } = calls[0]?.delivery ?? {};
  if (text === undefined || !(status >= 400)) return false;
  return !text.includes(status) && !text.includes(/"message":"([^"]+)"/.exec(body)?.[1] ?? body);
}

function verdict({ stalled, threw, flagged, text, calls }, column) {
  const words = [stalled ? "**stalls**" : threw ? "throws" : flagged ? "error" : "result"];
  if (column.some((cell) => cell.text === text && hidesCause(cell))) words.push("no cause");
  const tries = calls.filter(({ tool }) => tool === calls[0].tool).length;
  const isPaged = calls[0]?.faults.some(({ fault }) => fault === "paged_list");
  if (tries > 1) words.push(`${tries} ${isPaged ? "pages" : "tries"}`);
  return words.join(", ");
}

function excerpt({ text = "" }) {
  const line = text
    .replace(/http:\/\/127\.0\.0\.1:\d+[\w/]*/g, "URL")
    .replace(/[\s`]+/g, " ")
    .trim();
  if (line === "") return "";
  const start = `\`${line.slice(0, EXCERPT_CHARS).trim().replaceAll("|", "\\|")}\``;
  if (text.length > 100_000) return `${start}… (${(text.length / 2 ** 20).toFixed(1)} MiB)`;
  return line.length > EXCERPT_CHARS ? `${start}…` : start;
}

/** `cells[stack][row]` is what the driver printed, with the trace's `calls`. */
export function page(cells, patienceS) {
  const summary = table(
    ["Fault", ...STACKS.map(({ title }) => title)],
    ROWS.map(({ title }, row) => [title, ...cells.map((column) => verdict(column[row], column))]),
  );
  const details = STACKS.map(({ title, versions }, stack) => {
    const column = cells[stack];
    const isNews = ({ text }, row) => row === 0 || (text !== undefined && text !== column[0].text);
    const rows = column.flatMap((cell, row) =>
      isNews(cell, row) ? [[ROWS[row].title, verdict(cell, column), excerpt(cell)]] : [],
    );
    return `## ${title}\n\n${versions}.\n\n${table(["Fault", "Outcome", "Text"], rows)}`;
  });
  return `# What each client does with each fault

\`npm run clients\` writes this page, and \`npm run clients -- --check\` fails where it is out of date. Both need
\`micromamba\`, and install the clients under \`test/clients\`.

Each stack runs [the code in agents.md](agents.md) with its default settings, over Streamable HTTP, once a cell. The fault
hits the first call of one tool, at its default [layer](mcp.md#layers) unless the row names another. The three frameworks
have a scripted model, which calls the tool once and reports what it was shown. The SDKs have no model, so their cells say
what the calling code gets.

| Word | Meaning |
| --- | --- |
| result | The model or caller gets something that is not marked as an error, though its text may tell of one |
| error | It gets something that is marked as an error. OpenAI Agents has no such mark |
| throws | An exception reaches the calling code, and no model sees anything |
| **stalls** | Nothing had come after ${patienceS} s, when it was cut off. The client's own timeout, if it has one, is longer |
| no cause | The text is a stock sentence, with neither the status nor the message that was sent |
| N tries | The stack repeated the request by itself |
| N pages | It asked for so many pages of a list of two tools, at one tool a page |

${summary}

The tables below give the start of each text. They leave out stalls, and texts that are the same as with no fault.

${details.join("\n\n")}
`;
}
