// The entry of the thread in which the control port reads the store.
import { serveQueries } from "../server/control/queries/thread.js";
import { queriesOf } from "./queries.js";

await serveQueries(queriesOf);
