// The library. Every name here is a promise, and test/library holds the list.
export type { Call, TraceDocument } from "./core/trace.js";
export type { ArchivedRun as RunDocument, AttemptTrace } from "./evidence/archive.js";
export type { Evidence } from "./evidence/evidence.js";
export { runScenarios } from "./library/run.js";
export { startSandbox } from "./library/sandbox.js";
export type {
  Check,
  Finding,
  RunOptions,
  RunResult,
  Sandbox,
  SandboxClient,
  SandboxOptions,
  Trace,
  TraceOptions,
} from "./library/types.js";
export type { Agent, AgentReply, AgentRequest } from "./runner/agents/protocol.js";
