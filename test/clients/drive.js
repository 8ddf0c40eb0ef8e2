// node drive.js STACK PATIENCE_S URL...: prints what that stack makes of each URL. drive.py is its twin.
import { setTimeout as sleep } from "node:timers/promises";
import { MODELS } from "./models.js";

const [stack, patienceS, warmUp, ...urls] = process.argv.slice(2);
const HEAD_START_MS = 1000;

const realFetch = globalThis.fetch;
globalThis.fetch = (target, options) => {
  if (new URL(target.url ?? target).hostname === "127.0.0.1") return realFetch(target, options);
  console.error(`${stack} tried to reach ${target.url ?? target}`);
  process.exit(1);
};

const { ask, callTool } = await import(`./stacks/${stack}.js`);

async function attempt(url) {
  try {
    if (ask) return JSON.parse(await ask(url, await MODELS[stack](), "What is in my notes?"));
    const { content, isError = false } = await callTool(url, "list_notes", {});
    return { flagged: isError, text: content.map(({ text }) => text).join("") };
  } catch (error) {
    return { threw: true, text: `${error.name}: ${error.message}` };
  }
}

await attempt(warmUp);
const cells = [];
for (const url of urls) {
  cells.push(Promise.race([attempt(url), sleep(patienceS * 1000, { stalled: true })]));
  // Cells overlap, but not so many at once that a slow machine would look like a stalled client.
  await Promise.race([cells.at(-1), sleep(HEAD_START_MS)]);
}
process.stdout.write(JSON.stringify(await Promise.all(cells)), () => process.exit());
