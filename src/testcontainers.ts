import { basename, dirname } from "node:path";
import { AbstractStartedContainer, GenericContainer, type StartedTestContainer, Wait } from "testcontainers";
import { bundled } from "./config/files.js";
import { loadSetup } from "./config/setup.js";
import { handlerParts } from "./core/contract/handler.js";
import type { Contract } from "./core/contract/schema.js";
import { sha256 } from "./core/draws.js";
import { sandboxClient } from "./library/client.js";
import type { SandboxClient } from "./library/types.js";
import { randomHex } from "./runner/ids.js";

const PORT = 4700;
const CONTROL_PORT = 4701;
/** Each installed copy of the package has an image of its own. */
const OWN_IMAGE = `toolquake:testcontainers-${sha256(bundled("")).slice(0, 12)}`;

let building: Promise<unknown> | undefined;

/** Once in a process. The image stays, so that Docker's cache makes later builds quick. */
function buildOwnImage(): Promise<unknown> {
  building ??= GenericContainer.fromDockerfile(bundled(""), "docker/Dockerfile")
    .build(OWN_IMAGE, { deleteOnExit: false })
    .catch((error) => {
      building = undefined;
      throw error;
    });
  return building;
}

/**
 * A sandbox in a container. Without an image's name, one is built from this package's files.
 *
 * @example
 * await using container = await new ToolquakeContainer().withProfile("staging").start();
 * const trace = await container.getClient().openTrace();
 */
export class ToolquakeContainer extends GenericContainer {
  readonly #builds: boolean;
  readonly #token = randomHex();
  #contracts?: string[];
  #profile: string[] = [];

  constructor(image?: string) {
    super(image ?? OWN_IMAGE);
    this.#builds = image === undefined;
    this.withExposedPorts(PORT, CONTROL_PORT)
      .withEnvironment({ TOOLQUAKE_CONTROL_HOST: "0.0.0.0", TOOLQUAKE_TOKEN: this.#token })
      .withWaitStrategy(Wait.forHttp("/healthz", CONTROL_PORT, { abortOnContainerExit: true }));
  }

  /** Files or folders on this machine. By default `./contracts`, else the bundled ones. */
  withContracts(...paths: string[]): this {
    this.#contracts = [...(this.#contracts ?? []), ...paths];
    return this;
  }

  /** Names, or files on this machine. By default there are no faults. */
  withProfile(...namesOrFiles: string[]): this {
    this.#profile.push(...namesOrFiles);
    return this;
  }

  override async start(): Promise<StartedToolquakeContainer> {
    // Read here, so that a mistake is reported with its file and line, and the engine may be on another machine.
    const { contracts, initial_state, rules } = loadSetup({ contracts: this.#contracts, profile: this.#profile }).setup;
    const tools = contracts.map((contract) => this.#withHandler(contract));
    const files = { "contracts/tools.json": tools, "contracts/state.json": initial_state, "profile.json": rules };
    this.withCopyContentToContainer(
      Object.entries(files).map(([name, value]) => ({ content: JSON.stringify(value), target: `/project/${name}` })),
    ).withEnvironment({ TOOLQUAKE_PROFILE: "/project/profile.json" });
    if (this.#builds) await buildOwnImage();
    return new StartedToolquakeContainer(await super.start(), this.environment.TOOLQUAKE_TOKEN ?? this.#token);
  }

  /** Only the handler's own file is copied, since nobody can tell what it imports. */
  #withHandler(contract: Contract): Contract {
    if (!contract.handler) return contract;
    const { file, name } = handlerParts(contract.handler);
    const target = `/project/handlers/${sha256(dirname(file)).slice(0, 6)}/${basename(file)}`;
    this.withCopyFilesToContainer([{ source: file, target }]);
    return { ...contract, handler: `${target}#${name}` };
  }
}

export class StartedToolquakeContainer extends AbstractStartedContainer {
  readonly #token: string;

  constructor(container: StartedTestContainer, token: string) {
    super(container);
    this.#token = token;
  }

  /** The agent's port, from this machine. Containers on its network reach it on port 4700. */
  getUrl(): string {
    return `http://${this.getHost()}:${this.getMappedPort(PORT)}`;
  }

  getControlUrl(): string {
    return `http://${this.getHost()}:${this.getMappedPort(CONTROL_PORT)}`;
  }

  /** The bearer token of the control port. */
  getToken(): string {
    return this.#token;
  }

  getClient(): SandboxClient {
    return sandboxClient(this.getUrl(), this.getControlUrl(), this.#token);
  }
}
