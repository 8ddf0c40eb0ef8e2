import * as z from "zod";
import { SandboxError } from "../../../core/errors.js";
import { choice } from "../../../core/fields.js";
import { STATUSES } from "../../../evidence/documents.js";
import type { Store } from "../../../store/store.js";
import type { Commands } from "./trace.js";

/** Serves `GET /api/dashboard/NAME`, whose query has this shape. It reads a snapshot, so that its parts agree. */
export type AddView = <Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
  read: (store: Store, query: z.output<z.ZodObject<Shape>>, commands: Commands) => Promise<object>,
) => void;

export const text = z.string().optional();
export const id = z.string();
export const cursor = z.coerce.number().int().min(0).optional();
export const ordinal = z.coerce.number().int().min(1);
export const page = ordinal.default(1);

/** A verdict, or one of these other words. */
export const statusOr = <const Word extends string>(...words: Word[]) =>
  choice("verdict", [...STATUSES, ...words]).optional();

/** Of the records whose ids start so, as the terminal prints them. */
export function onlyOne<T>([found, another]: T[], kind: "run" | "search", start: string): T {
  if (!start || !found) throw new SandboxError(`unknown_${kind}`, `There is no ${kind} ${JSON.stringify(start)}.`, 404);
  if (!another) return found;
  throw new SandboxError("ambiguous_id", `${JSON.stringify(start)} starts several ids. Give more of it.`, 409);
}
