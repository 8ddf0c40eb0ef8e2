// The yardstick, and the ways in which toolquake is run and called beside it.
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { DatabaseSync } from "@photostructure/sqlite";
import pg from "pg";
import { parse } from "yaml";
import { startPostgres } from "../support/postgres.js";
import { here, launch, scratch, toolquake } from "./harness.mjs";
import { CALL } from "./load.mjs";

export const CONTRACT = parse(readFileSync(here("fixture/contracts/search.yaml"), "utf8"));
export const REPLY = CONTRACT.responses[0].output;

export const bareHono = (...flags) =>
  launch((port) => [process.execPath, ...flags, here("bare-hono.mjs"), port, JSON.stringify(REPLY)]);

let stores = 0;

/** `checkout` is the folder of another release, built. */
export async function onSqlite(checkout = here("../..")) {
  const db = join(scratch, `store-${++stores}.db`);
  const server = await toolquake({ db, main: resolve(checkout, "dist/cli/main.js") });
  return { ...server, storedCalls: () => new DatabaseSync(db).prepare("SELECT count(*) AS n FROM calls").get().n };
}

export async function onPostgres(given) {
  const own = given ? undefined : await startPostgres();
  if (own) process.on("exit", own.remove);
  const db = given ?? own.url;
  const server = await toolquake({ db });
  const pool = new pg.Pool({ connectionString: db });
  const storedCalls = async () => Number((await pool.query("SELECT count(*) AS n FROM toolquake.calls")).rows[0].n);
  return { ...server, storedCalls };
}

/** With what an official client of that revision sends. */
export async function overMcp(revision) {
  const isStateless = revision >= "2026-07-28";
  const _meta = {
    "io.modelcontextprotocol/protocolVersion": revision,
    "io.modelcontextprotocol/clientInfo": { name: "bench", version: "1.0.0" },
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const params = { name: "search", arguments: JSON.parse(CALL), ...(isStateless && { _meta }) };
  const headers = isStateless
    ? { "mcp-method": "tools/call", "mcp-name": "search" }
    : { "mcp-session-id": crypto.randomUUID() };
  return {
    ...(await onSqlite()),
    path: "/mcp",
    headers: { "mcp-protocol-version": revision, ...headers },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params }),
  };
}
