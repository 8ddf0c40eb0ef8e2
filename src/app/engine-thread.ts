// The entry of the thread that takes the calls of traces with long checks.
import { ThreadEngines } from "../sandbox/long-checks/engines.js";
import type { EngineStep } from "../sandbox/long-checks/messages.js";
import { serveInThread } from "../store/thread.js";

await serveInThread((store) => {
  const engines = new ThreadEngines(store);
  return (step: EngineStep) => engines.take(step);
});
