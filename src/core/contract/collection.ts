// A tool that is one route of a REST collection, whose rows are a list in the trace's state.
import type * as z from "zod";
import { choice, mapping, nonBlank } from "../fields.js";
import { collectionName } from "./effect.js";

/** The arguments that choose a page. */
export const PAGE_ARGUMENTS = ["size", "page", "offset", "after", "cursor"] as const;

const name = nonBlank.optional();

const pagingSchema = mapping({
  size: name,
  page: name,
  offset: name,
  /** It holds the key of the last row that the client has. */
  after: name,
  /** It holds what `next` gave. */
  cursor: name,
  // Fields of the reply, with dots for those inside others.
  more: name,
  next: name,
  next_url: name,
  last: name,
  total: name,
});

export const collectionSchema = mapping({
  name: collectionName,
  action: choice("action", ["create", "list", "get", "update", "upsert", "delete"]),
  /** The field that names a row. Without it, `id`. */
  key: name,
  /** The field of the reply that holds the row or the rows, where they are not the whole of it. */
  at: name,
  paging: pagingSchema.optional(),
});

export type Collection = z.output<typeof collectionSchema>;
export type Paging = z.output<typeof pagingSchema>;
