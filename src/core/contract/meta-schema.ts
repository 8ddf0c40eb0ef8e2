import { Ajv, type Options, type ValidateFunction } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import type { Dialect } from "./json-schema.js";

const OPTIONS: Options = { strict: false, ownProperties: true, allErrors: true, code: { source: true } };

export function compileMetaSchema(dialect: Dialect): { ajv: Ajv; validate: ValidateFunction } {
  const ajv = new (dialect === "2020-12" ? Ajv2020 : Ajv)(OPTIONS);
  return { ajv, validate: ajv.getSchema(ajv.defaultMeta() as string) as ValidateFunction };
}
