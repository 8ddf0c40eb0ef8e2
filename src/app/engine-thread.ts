// The entry of the thread that takes the calls of traces with long checks.
import { ThreadEngines } from "../sandbox/long-checks/engines.js";
import type { Step } from "../sandbox/long-checks/messages.js";
import { serveInThread } from "../store/thread.js";

await serveInThread((store) => {
  const engines = new ThreadEngines(store);
  return (step: Step) => engines.take(step);
});
