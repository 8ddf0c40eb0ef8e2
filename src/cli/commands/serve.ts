import type { Command } from "commander";
import { keepPruned, type RetentionOptions } from "../../app/retention.js";
import { loadSetup, type SetupFiles } from "../../config/setup.js";
import { greeting } from "../../report/greeting.js";
import { colorsFor } from "../../report/terminal.js";
import { isServer } from "../../store/location.js";
import { Store } from "../../store/store.js";
import { addSetupOptions, traceKeyOption } from "../options/sandbox.js";
import { dbOption, numberFrom, setting } from "../options/setting.js";
import type { Io } from "../output/print.js";
import { addServingOptions, type ServingOptions, serveUntilStopped } from "../serving.js";

export function define(command: Command, io: Io): void {
  addSetupOptions(command.description("run the sandbox")).addOption(
    setting("--seed <seed>", "the seed of default traces (default: each its own id)"),
  );
  addServingOptions(command)
    .addOption(traceKeyOption())
    .addOption(dbOption())
    .addOption(setting("--keep-days <days>", "delete what has had no call for so long").argParser(numberFrom(0)))
    .addOption(setting("--keep-mb <megabytes>", "delete the oldest while the store is larger").argParser(numberFrom(1)))
    .addOption(setting("--json", "print the two URLs as one line of JSON"))
    .action((options) => serve(io, options));
}

async function serve(io: Io, options: SetupFiles & ServingOptions & RetentionOptions): Promise<void> {
  const { setup } = loadSetup(options);
  const store = await Store.open(options.db, { create: true });
  const told = { setup, profiles: options.profile ?? [], db: store.path, hasModel: Boolean(options.modelUpstream) };
  const stop = new AbortController();
  await serveUntilStopped(io, { store, setup, local: setup.contracts, replicated: isServer(options.db) }, options, {
    async prepare(sandbox) {
      void keepPruned(store, options, sandbox.options.observer, stop.signal);
      return {};
    },
    farewell: async () => stop.abort(),
    greeting: ({ url, controlUrl }) => greeting({ ...told, url, controlUrl }, colorsFor(io.stdout)),
  });
}
