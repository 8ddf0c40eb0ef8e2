import { spawn } from "node:child_process";
import { once } from "node:events";
import type { Socket } from "node:net";
import { BoundedBytes } from "../core/bounded-bytes.js";
import { orUndefined } from "../core/errors.js";
import { isObject, type JsonObject, tryParse, utf8Text } from "../core/json.js";
import { MAX_BODY_BYTES } from "../core/limits.js";
import { withoutOwnSecrets } from "../core/secrets.js";
import type { ScenarioCommands } from "../scenario/scenario.js";
import { clipped } from "./agents/agent.js";
import { drained, endingOf } from "./agents/command.js";

const LIMIT_S = 120;

/** Gives what it printed, or nothing where that is over the limit. What it leaves running, such as a server, runs on. */
export async function runCommand(
  commands: ScenarioCommands | undefined,
  key: Exclude<keyof ScenarioCommands, "folder">,
  stop?: AbortSignal,
): Promise<Buffer | undefined> {
  const command = commands?.[key];
  if (command === undefined) return undefined;
  const env = withoutOwnSecrets(process.env);
  const child = spawn("sh", ["-c", command], { cwd: commands?.folder, env, detached: true });
  const stdout = new BoundedBytes(MAX_BODY_BYTES);
  const ending = endingOf(child);
  child.stdin.end();
  child.stdout.on("data", (piece) => stdout.add(piece));
  await once(child, "spawn");

  let cutOff: string | undefined;
  const cut = (why: string) => (): void => {
    cutOff = why;
    orUndefined(() => process.kill(-(child.pid as number), "SIGKILL"));
  };
  const [timer, stopped] = [setTimeout(cut(`it took over ${LIMIT_S} s`), LIMIT_S * 1000), cut("the run was stopped")];
  stop?.addEventListener("abort", stopped);
  await drained(child);
  clearTimeout(timer);
  stop?.removeEventListener("abort", stopped);
  for (const stream of [child.stdout, child.stderr]) (stream as Socket).unref();

  if (child.exitCode === 0) return stdout.bytes;
  throw new Error(`the scenario's "${key}" failed (${ending(cutOff)})`);
}

/** The real service's state, where the scenario says how to get it. */
export async function realState(commands?: ScenarioCommands, stop?: AbortSignal): Promise<JsonObject | undefined> {
  if (commands?.state_from === undefined) return undefined;
  const printed = await runCommand(commands, "state_from", stop);
  const text = printed && utf8Text(printed);
  const state = tryParse(text ?? "");
  if (isObject(state)) return state;
  const found = printed ? JSON.stringify(clipped(text ?? "", "start")) : "over 8 MiB";
  throw new Error(
    `the scenario's "state_from" must print one JSON object, such as {"files": []}, and printed ${found}`,
  );
}
