#!/usr/bin/env node
import { run } from "./run.js";

// A reader such as `head` may leave before we are done.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

await run(process.argv.slice(2), process);
