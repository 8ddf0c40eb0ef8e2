import * as z from "zod";
import { STATUSES } from "../../../evidence/documents.js";

/** Serves `GET /api/dashboard/NAME`, whose query has this shape. */
export type AddView = <Shape extends z.ZodRawShape>(
  name: string,
  shape: Shape,
  read: (query: z.output<z.ZodObject<Shape>>) => Promise<object>,
) => void;

export const text = z.string().optional();
export const id = z.string();
export const cursor = z.coerce.number().int().min(0).optional();
export const ordinal = z.coerce.number().int().min(1);
export const page = ordinal.default(1);
export const status = z.enum(STATUSES);
