import * as z from "zod";
import { mapping } from "../fields.js";
import { templateSchema } from "./template.js";

export const collectionName = z
  .string()
  .regex(/^(?!__proto__$)[\p{L}_][\p{L}\p{N}_-]*$/u, "must be a top-level key of the state, such as orders");

const NEEDS = { insert: ["value"], update: ["set"], delete: [] } as const;
const TAKES = { insert: ["value"], update: ["where", "set"], delete: ["where"] } as const;

export const effectSchema = mapping({
  insert: collectionName.optional(),
  update: collectionName.optional(),
  delete: collectionName.optional(),
  value: templateSchema.optional(),
  where: templateSchema.optional(),
  set: templateSchema.optional(),
}).superRefine((effect, context) => {
  const refuse = (message: string, ...path: string[]): void => context.addIssue({ code: "custom", message, path });
  const [op, ...others] = (["insert", "update", "delete"] as const).filter((name) => effect[name] !== undefined);
  if (!op || others.length > 0) return refuse("an effect has exactly one of insert, update and delete");
  if (typeof effect.where === "string" && !effect.where.includes("${") && /[=!]=|\binput\./.test(effect.where))
    refuse(`"where" is not an expression. Give the fields to match, as in {id: "\${input.id}"}`, "where");
  for (const key of NEEDS[op]) if (effect[key] === undefined) refuse(`${op} needs "${key}"`);
  for (const key of ["value", "where", "set"] as const) {
    if (effect[key] !== undefined && !(TAKES[op] as readonly string[]).includes(key)) {
      refuse(`${op} takes no "${key}", only ${TAKES[op].join(" and ")}`, key);
    }
  }
});

export type Effect = z.output<typeof effectSchema>;

export function collectionOf(effect: Effect): string {
  return effect.insert ?? effect.update ?? effect.delete ?? "";
}
