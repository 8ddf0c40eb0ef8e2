import { jsonObject } from "../fields.js";

/** What MCP says of a tool besides its name, description and schemas. */
export const mcpDetailsSchema = jsonObject;
