// The entry of the thread in which the control port reads the store.
import { serveQueries } from "../server/control/queries/thread.js";
import { Store } from "../store/store.js";
import { queriesOf } from "./queries.js";

serveQueries((path) => {
  const store = new Store(path, { create: false });
  return { fetch: queriesOf(store).fetch, close: () => store.close() };
});
