// The headers and the body that a contract or a rule spells out.
import * as z from "zod";
import { asText, type Json, type JsonObject } from "../json.js";
import { HEADER_NAME } from "../replies.js";
import { compileTemplate, templateSchemaOver } from "./template.js";

const OURS_TO_SET = /^(content-(length|encoding)|transfer-encoding|connection|x-trace-id|x-toolquake-error)$/i;

export type HeaderTemplates = Record<string, Json>;

export function headersSchema(roots?: readonly string[]): z.ZodType<HeaderTemplates> {
  const value = z.union([z.string(), z.number(), z.boolean()], { error: "a header's value is text or a number" });
  return z.record(z.string(), templateSchemaOver(roots).pipe(value as never)).superRefine((headers, context) => {
    for (const name of Object.keys(headers)) {
      const message = !HEADER_NAME.test(name)
        ? `"${name}" is not a header's name`
        : OURS_TO_SET.test(name) && `the sandbox sets ${name} itself. Remove it`;
      if (message) context.addIssue({ code: "custom", path: [name], message });
    }
  });
}

/** What a header cannot hold is percent-encoded, and one whose expression gives null is left out. */
export function compileHeaders(templates: HeaderTemplates, roots?: readonly string[]) {
  const values = Object.entries(templates).map(([name, value]) => [name, compileTemplate(value, roots)] as const);
  return (scope: JsonObject): Record<string, string> =>
    Object.fromEntries(
      values.flatMap(([name, value]) => {
        const given = value(scope);
        const text = asText(given).toWellFormed();
        return given === null ? [] : [[name.toLowerCase(), text.replace(/[^\t -~]+/g, encodeURIComponent)]];
      }),
    );
}
