// Setups and scenarios are stored once each, by digest. So is a large part of one, however many of them have it.
import { LRUCache } from "lru-cache";
import { cached, memoized } from "../core/collections.js";
import { sha256 } from "../core/draws.js";
import type { Setup } from "../core/trace.js";
import type { Scenario } from "../scenario/scenario.js";
import type { Database } from "./database.js";

export const SHARED_PARTS = ["initial_state", "contracts"] as const;
const LARGE_PART_CHARS = 65_536;
const MAX_REMEMBERED_CHARS = 16 * 2 ** 20;

interface Measure {
  digest: string;
  chars: number;
}

/** Key order counts: it is the order of the fields in a templated reply. */
const measureWhole = memoized((value: object): Measure => {
  const json = JSON.stringify(value);
  return { digest: sha256(json), chars: json.length };
});

/** By its entries, since a trace's own setup is made of the sandbox's contracts and collections, which are known. */
export const measurePart = memoized((part: object): Measure => {
  const entries = Object.entries(part).map(([name, value]) => ({
    name,
    ...measureWhole(typeof value === "object" && value !== null ? value : { value }),
  }));
  return { digest: sha256(JSON.stringify(entries)), chars: entries.reduce((total, { chars }) => total + chars, 0) };
});

export const setupDigest = memoized((setup: Setup): string => {
  const digests = SHARED_PARTS.map((name) => [name, measurePart(setup[name]).digest]);
  return sha256(JSON.stringify({ ...setup, ...Object.fromEntries(digests) }));
});

export function keepSetup(db: Database, setup: Setup): Promise<string> {
  return keep(db, "setups", setupDigest(setup), setup);
}

export function keepScenario(db: Database, scenario: Scenario): Promise<string> {
  return keep(db, "scenarios", measureWhole(scenario).digest, scenario);
}

/** Gives the digest that rows know it by. It must run in a transaction, so that `prune` cannot come between. */
async function keep(db: Database, table: string, digest: string, value: Setup | Scenario): Promise<string> {
  if (await db.get(`SELECT 1 FROM ${table} WHERE digest = ?`, digest)) return digest;
  const stored: Record<string, unknown> = { ...value };
  for (const name of SHARED_PARTS.filter((name) => name in value)) {
    const part = measurePart(stored[name] as object);
    if (part.chars <= LARGE_PART_CHARS || !(await db.has("starting_states"))) continue;
    if (!(await db.get("SELECT 1 FROM starting_states WHERE digest = ?", part.digest))) {
      const sql = "INSERT INTO starting_states VALUES (?, ?) ON CONFLICT DO NOTHING";
      await db.run(sql, part.digest, JSON.stringify(stored[name]));
    }
    stored[name] = part.digest;
  }
  await db.run(`INSERT INTO ${table} VALUES (?, ?) ON CONFLICT DO NOTHING`, digest, JSON.stringify(stored));
  return digest;
}

const memoryOf = memoized((_: Database["connections"]) => ({
  read: new LRUCache<string, object>({ maxSize: MAX_REMEMBERED_CHARS }),
  reading: new Map<string, Promise<object>>(),
}));

/** Those who ask for one digest share one value. The latest is remembered even where it alone is over the limit. */
async function readOnce(db: Database, sql: string, digest: string): Promise<object> {
  const { read, reading } = memoryOf(db.connections);
  const load = async (): Promise<object> => {
    const json = (await db.value<string>(sql, digest)) ?? "";
    const value = db.parse<object>(json);
    read.set(digest, value, { size: Math.min(json.length, MAX_REMEMBERED_CHARS) });
    return value;
  };
  return read.get(digest) ?? cached(reading, digest, () => load().finally(() => reading.delete(digest)));
}

async function withParts<T>(db: Database, sql: string, digest: string): Promise<T> {
  let value = (await readOnce(db, sql, digest)) as Record<string, unknown>;
  for (const name of SHARED_PARTS) {
    if (typeof value[name] !== "string") continue;
    value = { ...value, [name]: await readOnce(db, "SELECT state FROM starting_states WHERE digest = ?", value[name]) };
  }
  return value as T;
}

export function readSetup(db: Database, digest: string): Promise<Setup> {
  return withParts(db, "SELECT setup FROM setups WHERE digest = ?", digest);
}

export function readScenario(db: Database, digest: string): Promise<Scenario> {
  return withParts(db, "SELECT scenario FROM scenarios WHERE digest = ?", digest);
}
