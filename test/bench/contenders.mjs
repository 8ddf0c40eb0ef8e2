// The servers that toolquake is measured beside. Each gives the same reply, on loopback, with its usual settings otherwise.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { parse } from "yaml";
import { freePort, here, launch, scratch } from "./harness.mjs";

const { input_schema, responses } = parse(readFileSync(here("fixture/contracts/search.yaml"), "utf8"));
const REPLY = responses[0].output;
const installed = (path) => here(`peers/node_modules/${path}`);

function written(name, value) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
  return path;
}

export const bareHono = (...flags) =>
  launch((port) => [process.execPath, ...flags, here("bare-hono.mjs"), port, JSON.stringify(REPLY)]);

export function installPeers() {
  if (!existsSync(installed("")))
    execFileSync("npm", ["ci", "--ignore-scripts", "--silent"], { cwd: here("peers"), stdio: "inherit" });
}

export const PEERS = {
  WireMock() {
    written("wiremock/mappings/search.json", {
      request: { method: "POST", url: "/tools/search" },
      response: { jsonBody: REPLY },
    });
    const jar = installed("wiremock/build/wiremock-standalone-3.13.2.jar");
    // Unbounded, its journal of requests would fill the heap within the run.
    const flags = ["--root-dir", join(scratch, "wiremock"), "--max-request-journal-entries", "1000"];
    return launch((port) => ["java", "-jar", jar, "--bind-address", "127.0.0.1", "--port", port, ...flags]);
  },
  aimock: () =>
    launch((port) => [process.execPath, here("peers/aimock.mjs"), port, JSON.stringify(REPLY.results)], "/search"),
  mountebank: () =>
    launch(async (port) => {
      const stubs = [
        {
          predicates: [{ equals: { path: "/tools/search" } }],
          responses: [{ is: { headers: { Connection: "keep-alive" }, body: JSON.stringify(REPLY) } }],
        },
      ];
      const config = written("imposters.json", {
        imposters: [{ protocol: "http", host: "127.0.0.1", port: Number(port), stubs }],
      });
      const flags = [
        "--host",
        "127.0.0.1",
        "--port",
        String(await freePort()),
        "--localOnly",
        "--nologfile",
        "--loglevel",
        "warn",
      ];
      return [process.execPath, installed("mountebank/bin/mb"), "start", ...flags, "--configfile", config, "--noParse"];
    }),
  Prism() {
    const post = {
      requestBody: { content: { "application/json": { schema: input_schema } } },
      responses: { 200: { description: "OK", content: { "application/json": { example: REPLY } } } },
    };
    const api = written("openapi.json", {
      openapi: "3.0.3",
      info: { title: "Search", version: "1" },
      paths: { "/tools/search": { post } },
    });
    const flags = ["--host", "127.0.0.1", "--multiprocess=false", "--verboseLevel", "error"];
    return launch((port) => [
      process.execPath,
      installed("@stoplight/prism-cli/dist/index.js"),
      "mock",
      api,
      "--port",
      port,
      ...flags,
    ]);
  },
};
