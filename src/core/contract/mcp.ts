import * as z from "zod";
import { jsonObject, mapping } from "../fields.js";

const hint = z.boolean().optional();

/** In MCP's own spelling. Their types are checked, since clients refuse a whole list for one bad tool. */
export const MCP_TOOL_DETAILS = {
  title: z.string().optional(),
  annotations: z
    .looseObject({
      title: z.string().optional(),
      readOnlyHint: hint,
      destructiveHint: hint,
      idempotentHint: hint,
      openWorldHint: hint,
    })
    .optional(),
  icons: z
    .array(
      z.looseObject({
        src: z.string(),
        mimeType: z.string().optional(),
        sizes: z.array(z.string()).optional(),
        theme: z.enum(["light", "dark"]).optional(),
      }),
    )
    .optional(),
  _meta: jsonObject.optional(),
};

/** What MCP says of a tool besides its name, description and schemas, and the `instructions` of its server. */
export const mcpDetailsSchema = mapping({ ...MCP_TOOL_DETAILS, instructions: z.string().optional() });
