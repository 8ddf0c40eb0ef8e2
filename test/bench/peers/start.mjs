// Other mock servers. Each gives the same reply, on loopback, with the fastest settings that it documents.
import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { CONTRACT, REPLY } from "../contenders.mjs";
import { freePort, here, launch, scratch } from "../harness.mjs";

const PATH = "/tools/search";

function installed(path) {
  if (!existsSync(here("peers/node_modules")))
    execFileSync("npm", ["ci", "--ignore-scripts", "--silent"], { cwd: here("peers"), stdio: "inherit" });
  return here(`peers/node_modules/${path}`);
}

function written(name, value) {
  const path = join(scratch, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value));
  return path;
}

function wireMock(journal) {
  written("wiremock/mappings/search.json", {
    request: { method: "POST", url: PATH },
    response: { body: JSON.stringify(REPLY) },
  });
  const jar = installed("wiremock/build/wiremock-standalone-3.13.2.jar");
  const off = ["request-logging", "response-templating", "gzip", "http2-plain"].map((name) => `--disable-${name}`);
  const flags = ["--root-dir", "wiremock", "--use-chunked-encoding=never", journal, ...off];
  return launch((port) => ["java", "-jar", jar, "--bind-address", "127.0.0.1", "--port", port, ...flags]);
}

function aimock() {
  installed("@copilotkit/aimock");
  return launch((port) => [process.execPath, here("peers/aimock.mjs"), port, JSON.stringify(REPLY.results)], "/search");
}

function mountebank() {
  const main = installed("mountebank/bin/mb");
  // It closes each connection unless it is told not to, and a default response needs no matching.
  const defaultResponse = { headers: { Connection: "keep-alive" }, body: JSON.stringify(REPLY) };
  return launch(async (port) => {
    const imposters = [{ protocol: "http", host: "127.0.0.1", port: Number(port), defaultResponse }];
    const address = ["--host", "127.0.0.1", "--port", String(await freePort()), "--localOnly"];
    const config = ["--configfile", written("imposters.json", { imposters }), "--noParse"];
    return [process.execPath, main, "start", ...address, ...config, "--nologfile", "--loglevel", "error"];
  });
}

function prism() {
  const post = {
    requestBody: { content: { "application/json": { schema: CONTRACT.input_schema } } },
    responses: { 200: { description: "OK", content: { "application/json": { example: REPLY } } } },
  };
  const api = written("openapi.json", {
    openapi: "3.0.3",
    info: { title: "Search", version: "1" },
    paths: { [PATH]: { post } },
  });
  const main = installed("@stoplight/prism-cli/dist/index.js");
  // Its second process only writes the log.
  const flags = ["--host", "127.0.0.1", "--multiprocess=false", "--cors=false", "--verboseLevel", "silent"];
  return launch((port) => [process.execPath, main, "mock", api, "--port", port, ...flags]);
}

export const PEERS = {
  WireMock: () => wireMock("--no-request-journal"),
  // Unbounded, the journal would fill the heap within the run.
  "WireMock with its journal": () => wireMock("--max-request-journal-entries=1000"),
  aimock,
  mountebank,
  Prism: prism,
};
