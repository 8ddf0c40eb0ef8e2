import { testOfficialClients } from "../mcp/official-clients.js";
import { importCorpus } from "./import-support.js";

let imported;
testOfficialClients(async () => {
  imported ??= importCorpus("github-mcp-server");
  return (await imported).out;
}, 117);
