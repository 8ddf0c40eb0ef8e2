import { OAUTH_TOKEN } from "../../core/contract/schema.js";
import { secretDigest } from "../../core/draws.js";
import { asText, isObject, type JsonObject, mapFields } from "../../core/json.js";
import { type ParsedArguments, readBody, readJson, TOO_LARGE } from "../body.js";
import { deliver } from "../send.js";
import type { ToolRequest } from "../tool-request.js";
import { readForm } from "./form.js";

/** Any other field may be a secret, and is kept only as a digest. */
const PUBLIC_FIELDS = ["grant_type", "scope", "audience", "resource"];

/** `POST /oauth/token`, as a form or as JSON. */
export async function grantToken(incoming: ToolRequest): Promise<void> {
  const { request, response, label } = incoming;
  const body = await readBody(request);
  const fields = body && (await fieldsOf(body, request.headers["content-type"]));
  const reading: ParsedArguments = fields ? { arguments: fields } : TOO_LARGE;
  // A client that sends no API key here is still known by what it does send.
  const known = [fields?.refresh_token, fields?.client_secret, fields?.client_id].filter(
    (value) => typeof value === "string",
  );
  const trace = await incoming.trace({ ...label, credentials: [...(label.credentials ?? []), ...known] });
  const pending = await incoming.call(trace, { tool: OAUTH_TOKEN, ...reading, via: "route" });
  response.setHeader("cache-control", "no-store");
  await deliver(response, pending, pending.call.delivery);
}

async function fieldsOf(body: Buffer, contentType?: string): Promise<JsonObject> {
  const json = readJson(body).arguments;
  const fields = isObject(json) ? json : Object.fromEntries((await readForm(body, contentType)) ?? []);
  // A name that is no plain word is the debris of a mangled body, and may hold a secret itself.
  const named = Object.fromEntries(Object.entries(fields).filter(([name]) => /^[a-z_]{1,32}$/.test(name)));
  return mapFields(named, (value, name) => (PUBLIC_FIELDS.includes(name) ? value : secretDigest(asText(value))));
}
