#!/usr/bin/env node
import { readFileSync } from "node:fs";
import { writeFile } from "../app/write-file.js";
import { keepContracts } from "../config/contract-cache.js";
import { run } from "./run.js";

// Built, this file names each part of the bundle by its digest, and the libraries that check contracts are among them.
keepContracts({ program: () => process.version + readFileSync(new URL(import.meta.url), "utf8"), write: writeFile });

// A reader such as `head` may leave before we are done.
process.stdout.on("error", (error: NodeJS.ErrnoException) => {
  if (error.code !== "EPIPE") throw error;
  process.exit();
});

await run(process.argv.slice(2), process);
