import type { Upstream } from "../core/contract/schema.js";
import { isObject, type Json, type JsonObject } from "../core/json.js";
import type { OnlyGlobs } from "./only.js";

export interface ImportWishes {
  only: OnlyGlobs;
  /** Routes that form a collection share its rows. */
  stateful?: boolean;
}

/** Where a definition stands in what was imported. */
export interface ImportOrigin {
  source: string;
  /** Its place among the source's definitions, from 0. */
  index: number;
  line?: number;
  /** A BFCL entry's id, or an operation's method and path. */
  id?: string;
  name: string | null;
}

/** A contract that has no name yet. */
export interface ContractDraft {
  fields: Record<string, unknown>;
  /** The name to use where the source gives none. */
  fallbackName?: string;
  /** What the source says of the real service. */
  upstream?: Upstream;
  /** Where the contract falls short of its source. */
  notes: string[];
}

export type Definition = Pick<ImportOrigin, "id" | "name"> & ({ draft: ContractDraft } | { reason: string });

/** One definition cannot be served. The others still are. */
export class Unservable extends Error {}

export function attempt(label: Pick<ImportOrigin, "id" | "name">, convert: () => ContractDraft): Definition {
  try {
    return { ...label, draft: convert() };
  } catch (error) {
    if (error instanceof Unservable) return { ...label, reason: error.message };
    throw error;
  }
}

export function textOf(value: Json | undefined): string | undefined {
  return typeof value === "string" && value.trim() !== "" ? value : undefined;
}

export function objectOf(value: Json | undefined): JsonObject {
  return isObject(value) ? value : {};
}

export function listOf(value: Json | undefined): Json[] {
  return Array.isArray(value) ? value : [];
}
