// The entry of the thread in which the control port reads the store.
import { workerData } from "node:worker_threads";
import { serveQueries } from "../server/control/queries/thread.js";
import { Store } from "../store/store.js";
import { queriesOf } from "./queries.js";

const store = await Store.open(workerData, { create: false });
serveQueries(queriesOf(store), () => store.close());
