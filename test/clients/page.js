// docs/clients.md and docs/client-texts.json, from what the stacks did.
import { MODEL_ANSWER, MODEL_NOTE, MODEL_ROWS, MODEL_STACKS, ROWS, STACKS } from "./plan.js";

const EXCERPT_CHARS = 140;

const table = (head, rows) =>
  [head, head.map(() => "---"), ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");

/** Faults with the same outcomes share a row, and those on which all stacks agree are listed before the table. */
function outcomes(stacks, rows) {
  const groups = new Map();
  for (const [title, ...cells] of rows) {
    const key = cells.join("|");
    groups.set(key, [...(groups.get(key) ?? []), title]);
  }
  const merged = [...groups].map(([key, titles]) => [titles.join("; "), ...key.split("|")]);
  const isUnanimous = ([, ...cells]) => new Set(cells).size === 1;
  const agreed = merged.filter(isUnanimous).map(([titles, outcome]) => `- ${outcome}: ${titles}`);
  const differing = table(
    ["Fault", ...stacks.map(({ title }) => title)],
    merged.filter((row) => !isUnanimous(row)),
  );
  return `All stacks agree on these:\n\n${agreed.join("\n")}\n\nThey differ on the rest:\n\n${differing}`;
}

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

function excerpt(text) {
  const line = text
    .replace(/http:\/\/127\.0\.0\.1:\d+[\w/]*/g, "URL")
    .replace(/[\s`]+/g, " ")
    .trim();
  const start = line.slice(0, EXCERPT_CHARS).trim();
  if (text.length > 100_000) return `${start}… (${(text.length / 2 ** 20).toFixed(1)} MiB)`;
  return line.length > EXCERPT_CHARS ? `${start}…` : start;
}

/** The start of what each stack showed, but for stalls and for texts that are the same as with no fault. */
export function texts(cells) {
  const of = (column) =>
    column.flatMap(({ text }, row) =>
      row === 0 || (text !== undefined && text !== column[0].text)
        ? [[ROWS[row].title.replaceAll("`", ""), excerpt(text)]]
        : [],
    );
  const all = STACKS.map(({ title }, stack) => [title, Object.fromEntries(of(cells[stack]))]);
  return JSON.stringify(Object.fromEntries(all), null, 2);
}

/** `cells[stack][row]` is what the driver printed, with the trace's `calls`. */
export function page(cells, patienceS, ofModels) {
  const rows = ROWS.map(({ title }, row) => [title, ...cells.map((column) => verdict(column[row], column))]);
  return `# What each client does with each fault

\`npm run clients\`, which needs \`micromamba\`, drives real clients with their default settings and writes this page.

## Faults of a tool, over MCP

Each stack runs [this code](agents.md#mcp-clients) over Streamable HTTP, and the fault hits its first call at the default [layer](mcp.md#layers). The frameworks have a scripted model. [client-texts.json](client-texts.json) has the text that each model or caller saw.

- _result_ is not marked as an error, and _error_ is. OpenAI Agents has no such mark.
- _throws_ means that an exception reaches the calling code, and no model sees it.
- _stalls_ means that nothing had come after ${patienceS} s.
- _no cause_ means that the text gives neither the status nor the message.
- _tries_ and _pages_ count the stack's requests. The list has two tools, one on each page.

${outcomes(STACKS, rows)}

The versions are ${STACKS.map(({ versions }) => versions).join(", ")}.

${ofModels}
`;
}

function modelVerdict({ stalled, threw, text, calls }) {
  const end = text === MODEL_ANSWER ? "ok" : text ? "**cut**" : "**empty**";
  const [steps, writes] = ["model_api", "add_note"].map((name) => calls.filter(({ tool }) => tool === name));
  return [
    stalled ? "**stalls**" : threw ? "throws" : end,
    steps.length > 1 + Math.min(1, writes.length) && "asks again",
    writes.length > 1 && "**twice**",
    writes.some((call) => call.arguments.text !== MODEL_NOTE) && "**cut input**",
  ]
    .filter(Boolean)
    .join(", ")
    .replace("ok, asks again", "recovers");
}

/** `cells[stack]` has the rows once without streaming, and then with it. */
export function modelSection(cells, patienceS) {
  const rows = MODEL_ROWS.map(({ title }, row) => [
    title,
    ...cells.map((column) =>
      [...new Set([row, row + MODEL_ROWS.length].map((at) => modelVerdict(column[at])))].join(" / "),
    ),
  ]);
  return `## Faults of the model

Each stack runs its own tool loop against [a scripted model](models.md), which calls one tool that writes and then answers. The fault hits the first reply, unless the row says otherwise. \`rate_limit\` lasts a second, \`outage\` lasts two calls, and plain \`bad_tool_call\` is \`not_json\`. Where streaming matters, a cell says "plain / streamed".

- _ok_ means that the whole answer came, and _recovers_ that the stack had to ask again for it.
- _throws_ means an exception, or a call of the AI SDK's \`onError\`.
- _cut_ and _empty_ mean part of the answer, or none, with no exception.
- _stalls_ means that nothing had come after ${patienceS} s.
- _twice_ and _cut input_ mean that the tool ran twice, or with part of its arguments.

${outcomes(MODEL_STACKS, rows)}

The versions are ${MODEL_STACKS.map(({ versions }) => versions).join(", ")}.`;
}
