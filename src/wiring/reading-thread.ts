// The entry of the thread in which the control port reads the store.
import { answerReader } from "../server/control/reading/thread.js";
import { Store } from "../store/store.js";
import { readingOf } from "./reading.js";

answerReader((path) => {
  const store = new Store(path, { create: false });
  return { fetch: readingOf(store).fetch, close: () => store.close() };
});
