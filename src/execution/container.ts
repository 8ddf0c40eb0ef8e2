import { once } from "node:events";
import { PassThrough } from "node:stream";
import { messageOf } from "../core/errors.js";
import type { AgentFile } from "../evidence/files/handed-back.js";
import { environmentIn, type Running, type Workspace } from "./workspace.js";

const [GIVEN, SCRATCH] = ["/toolquake-files", "/toolquake"];
const NOBODY = "65534:65534";
const TMPFS = "rw,exec,size=128m,mode=1777";
/** It ends by itself, even where we are killed. */
const LIFETIME_S = "120";
const OR_ON_HOST = "or, for an agent that you trust, use --allow-host-exec";

function because(what: string, remedy: string): (error: unknown) => never {
  return (error) => {
    throw new Error(`${what} (${messageOf(error).trim().split("\n")[0]}). ${remedy}`);
  };
}

/** With no network, no privileges and no folder of the host's. */
export async function openContainer(image: string, files: readonly AgentFile[]): Promise<Workspace> {
  const { GenericContainer, getContainerRuntimeClient } = await import("testcontainers").catch(
    because("testcontainers could not be loaded", `Run npm install testcontainers@11, ${OR_ON_HOST}`),
  );
  const client = await getContainerRuntimeClient().catch(
    because("no container engine answers", `Start Docker, ${OR_ON_HOST}`),
  );
  class Confined extends GenericContainer {
    protected override hostConfig = {
      NetworkMode: "none",
      CapDrop: ["ALL"],
      SecurityOpt: ["no-new-privileges"],
      Memory: 512 * 2 ** 20,
      PidsLimit: 256,
      Tmpfs: { [SCRATCH]: TMPFS, "/tmp": TMPFS, "/var/tmp": TMPFS },
      AutoRemove: true,
    };
  }
  const started = await new Confined(image)
    .withNetworkMode("none")
    .withUser(NOBODY)
    .withEntrypoint(["sleep", LIFETIME_S])
    .withEnvironment(environmentIn(SCRATCH))
    .withCopyContentToContainer(
      files.map(({ name, content }) => ({ content, target: `${GIVEN}/${name}`, mode: 0o755 })),
    )
    .start()
    .catch(because(`the image ${image} did not start`, "Choose another with --exec-image"));
  const container = client.container.getById(started.getId());
  const close = (): Promise<void> => container.remove({ force: true, v: true });

  // Not testcontainers' own exec, which keeps all output in memory and cannot be stopped.
  const start = async (command: string[]): Promise<Running> => {
    const exec = await container.exec({ Cmd: command, WorkingDir: SCRATCH, AttachStdout: true, AttachStderr: true });
    const stream = await exec.start({});
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];
    container.modem.demuxStream(stream, stdout, stderr);
    const exitCode = once(stream, "end").then(async (): Promise<number> => {
      stdout.end();
      stderr.end();
      const { ExitCode } = await exec.inspect();
      if (ExitCode === null) throw new Error("the container engine gave no exit code");
      return ExitCode;
    });
    return { stdout, stderr, exitCode };
  };

  try {
    // The engine copies files in as root's, and the program may want to write beside them.
    const { exitCode, output } = await started.exec(["cp", "-R", `${GIVEN}/.`, SCRATCH]);
    if (exitCode !== 0) throw new Error(`the files could not be copied in ${image}: ${output.trim()}`);
    return { image, start, close };
  } catch (error) {
    await close();
    throw error;
  }
}
