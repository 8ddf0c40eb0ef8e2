import { hostSandbox } from "../app/host.js";
import { checkValue } from "../config/inline.js";
import { loadSetup } from "../config/setup.js";
import { exactly } from "../core/fields.js";
import { Store } from "../store/store.js";
import { sandboxClient } from "./client.js";
import { SETUP_OPTIONS } from "./options.js";
import type { Sandbox, SandboxOptions } from "./types.js";

/**
 * Starts a sandbox in this process, on loopback.
 *
 * @example
 * await using sandbox = await startSandbox({ profile: "staging" });
 * const trace = await sandbox.openTrace({ seed: "1" });
 */
export async function startSandbox(options: SandboxOptions = {}): Promise<Sandbox> {
  const given = checkValue("startSandbox", exactly(SETUP_OPTIONS), options);
  const { setup } = loadSetup(given);
  const store = await Store.open(given.db, { create: true });
  const hosted = await hostSandbox({ store, setup, local: setup.contracts }, given).catch(async (error) => {
    await store.close();
    throw error;
  });
  let stopped: Promise<void> | undefined;
  const stop = (): Promise<void> => {
    stopped ??= hosted.stop().finally(() => store.close());
    return stopped;
  };
  const client = sandboxClient(hosted.url, hosted.controlUrl, process.env.TOOLQUAKE_TOKEN);
  return { ...client, stop, [Symbol.asyncDispose]: stop };
}
