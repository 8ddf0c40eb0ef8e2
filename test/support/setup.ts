// Runs before each file of `npm test`. Files share a worker, so that libraries and `dist/` load once and stay compiled.
import { afterAll, expect, vi } from "vitest";

// All else is the file's own: its mocks, and its copy of `src/` and of the helpers with their `afterAll` hooks.
globalThis.__vitest_mocker__.reset();
vi.resetModules();

// Node reads extra certificates at every start, which is a tenth of a second that no test needs.
delete process.env.NODE_EXTRA_CA_CERTS;

const shared = () => ({
  cwd: process.cwd(),
  env: { ...process.env },
  exitCode: process.exitCode,
  signals: ["SIGINT", "SIGTERM"].map((signal) => process.listenerCount(signal)),
  servers: process.getActiveResourcesInfo().filter((kind) => kind === "TCPServerWrap").length,
});

const before = shared();
afterAll(async () => {
  vi.useRealTimers().unstubAllEnvs().unstubAllGlobals();
  await vi.waitFor(() => expect(shared(), "what this file leaves to the next").toEqual(before), 10_000);
});
