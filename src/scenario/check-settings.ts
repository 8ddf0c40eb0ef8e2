import * as z from "zod";
import { choice, jsonObject, mapping } from "../core/fields.js";
import { isObject } from "../core/json.js";
import type { CheckSetting } from "./scenario.js";

export const settingWordSchema = z.preprocess(
  (value) => (typeof value === "boolean" ? (value ? "on" : "off") : value),
  choice("setting", ["on", "advisory", "off"]),
);

/** What a scenario must know of a check. */
export interface Configurable {
  id: string;
  settings?: z.ZodRawShape;
}

export function detailedSettingSchema({ settings }: Configurable): z.ZodType {
  return mapping({ advisory: z.boolean().optional(), ...settings });
}

/** A union would report that neither form fits, and hide what is wrong with the one that was meant. */
function settingSchema(check: Configurable): z.ZodType<CheckSetting> {
  const detailed = detailedSettingSchema(check);
  return z.unknown().transform((value, context) => {
    const { data, error } = (isObject(value) ? detailed : settingWordSchema).safeParse(value, { reportInput: true });
    for (const issue of error?.issues ?? []) context.addIssue(issue as never);
    return data as CheckSetting;
  });
}

/** Without the checks, any id is taken: a stored scenario may name one of the user's own. */
export function checkSettingsSchema(checks?: readonly Configurable[]): z.ZodType<Record<string, CheckSetting>> {
  if (!checks) return z.preprocess((value) => value ?? {}, z.record(z.string(), jsonObject.or(settingWordSchema)));
  const shape = checks.map((check) => [check.id, settingSchema(check).optional()]);
  return z.preprocess((value) => value ?? {}, mapping(Object.fromEntries(shape))) as never;
}
