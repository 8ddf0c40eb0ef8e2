import { LLMock } from "@copilotkit/aimock";

const [port, results] = process.argv.slice(2);
// Its journal cannot be turned off.
const settings = { host: "127.0.0.1", port: Number(port), logLevel: "silent", journalMaxEntries: 1 };
await new LLMock(settings).onSearch(/./, JSON.parse(results)).start();
