import { join } from "node:path";
import { loadToolset } from "../../src/config/contracts.js";
import { folder, toolquake } from "../support/cli.js";

/** Imports the files (JSON, unless given as text) through the real command, and loads what it wrote. */
export async function imported(files, args = Object.keys(files)) {
  const texts = Object.entries(files).map(([name, one]) => [name, typeof one === "string" ? one : JSON.stringify(one)]);
  const cwd = folder(Object.fromEntries(texts));
  const run = await toolquake(["import", ...args, "--out", "out", "--json"], { cwd });
  const out = join(cwd, "out");
  const contracts = run.code === 0 ? loadToolset([out]).contracts : [];
  return { ...run, cwd, out, contracts: Object.fromEntries(contracts.map((one) => [one.tool_name, one])) };
}

export const object = (properties, required?) => ({ type: "object", ...(required && { required }), properties });
export const text = { type: "string" };
export const integer = { type: "integer" };
export const list = (items) => ({ type: "array", items });
export const api = (paths, more = {}) => ({ openapi: "3.0.3", info: { title: "Shop", version: "1" }, paths, ...more });
export const json = (schema, more = {}) => ({ content: { "application/json": { schema, ...more } } });
