import * as z from "zod";
import { choice, mapping } from "../../core/fields.js";
import { isObject } from "../../core/json.js";
import type { Check } from "../checks/check.js";
import { CHECKS } from "../checks/table.js";
import type { CheckSetting } from "../scenario/scenario.js";

export const settingWordSchema = z.preprocess(
  (value) => (typeof value === "boolean" ? (value ? "on" : "off") : value),
  choice("setting", ["on", "advisory", "off"]),
);

export function detailedSettingSchema({ settings }: Check): z.ZodType {
  return mapping({ advisory: z.boolean().optional(), ...settings });
}

/** A union would report that neither form fits, and hide what is wrong with the one that was meant. */
function settingSchema(check: Check): z.ZodType<CheckSetting> {
  const detailed = detailedSettingSchema(check);
  return z.unknown().transform((value, context) => {
    const { data, error } = (isObject(value) ? detailed : settingWordSchema).safeParse(value, { reportInput: true });
    for (const issue of error?.issues ?? []) context.addIssue(issue as never);
    return data as CheckSetting;
  });
}

export function checkSettingsSchema(extraChecks: readonly Check[]): z.ZodType<Record<string, CheckSetting>> {
  const shape = [...CHECKS, ...extraChecks].map((check) => [check.id, settingSchema(check).optional()]);
  return z.preprocess((value) => value ?? {}, mapping(Object.fromEntries(shape))) as never;
}
