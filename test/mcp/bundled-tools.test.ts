import { join } from "node:path";
import { ROOT } from "../support/cli.js";
import { testOfficialClients } from "./official-clients.js";

testOfficialClients(() => join(ROOT, "contracts"), 10);
