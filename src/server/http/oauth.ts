import { createHash, randomBytes } from "node:crypto";
import { memoized } from "../../core/collections.js";
import { OAUTH_TOKEN } from "../../core/contract/schema.js";
import { secretDigest } from "../../core/draws.js";
import type { World } from "../../core/engine/world.js";
import { asText, isObject, type JsonObject, mapFields } from "../../core/json.js";
import { jsonReply, problemReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import { type ParsedArguments, readJson, TOO_LARGE } from "../body.js";
import type { ToolRequest } from "../tool-request.js";
import { readForm } from "./form.js";
import { describeOAuth, METADATA_PATH, traceIdIn } from "./oauth-metadata.js";

/** Any other field may be a secret, and is kept only as a digest. */
const PUBLIC_FIELDS = ["grant_type", "scope", "audience", "resource"];

const unique = (prefix: string): string => `${prefix}${randomBytes(16).toString("hex")}`;

const withoutEndSlash = (path: string): string => path.replace(/\/$/, "");
const tokenPaths = memoized(
  ({ setup }: World) => new Set(setup.contracts.flatMap(({ auth }) => auth?.token_url ?? []).map(withoutEndSlash)),
);

/** For the routes besides `POST /oauth/token`. */
export function oauthHandlerFor(
  world: World,
  method: string,
  given: string,
): ((incoming: ToolRequest) => Promise<void> | void) | undefined {
  const path = withoutEndSlash(given);
  if (method === "POST")
    return tokenPaths(world).has(path) ? grantToken : path === "/oauth/register" ? registerClient : undefined;
  if (method === "GET")
    return METADATA_PATH.test(path) ? describeOAuth : path === "/oauth/authorize" ? authorize : undefined;
  return undefined;
}

/** `POST /oauth/register`, after RFC 7591. Any client may have a token, so none is kept. */
async function registerClient(incoming: ToolRequest): Promise<void> {
  const client = readJson(await incoming.body()).arguments;
  if (!isObject(client))
    return incoming.send(jsonReply(400, { error: "invalid_client_metadata", error_description: "Send a JSON object" }));
  const secret = client.token_endpoint_auth_method !== "none" && {
    client_secret: unique("tq_cs_"),
    client_secret_expires_at: 0,
  };
  incoming.send(jsonReply(201, { redirect_uris: [], ...client, client_id: unique("tq_client_"), ...secret }));
}

const authorize = (incoming: ToolRequest): void => incoming.send(approval(incoming));

/** `GET /oauth/authorize` approves at once. The code carries its PKCE challenge, so nothing is kept here either. */
function approval({ query, baseUrl }: ToolRequest): Reply {
  const { redirect_uri = "", response_type, state, ...asked } = Object.fromEntries(query);
  if (!URL.canParse(redirect_uri)) return problemReply(400, "Give the URL that is to get the code, as redirect_uri.");
  const { code_challenge = "", code_challenge_method } = asked;
  const back = new URL(redirect_uri);
  if (response_type !== "code") back.searchParams.set("error", "unsupported_response_type");
  else if (code_challenge && code_challenge_method !== "S256") back.searchParams.set("error", "invalid_request");
  else back.searchParams.set("code", `${unique("tq_ac_")}.${code_challenge}`);
  if (state !== undefined) back.searchParams.set("state", state);
  back.searchParams.set("iss", baseUrl);
  return { kind: "reply", status: 302, headers: { location: back.href }, body: "" };
}

/** `POST /oauth/token`, as a form or as JSON. */
export async function grantToken(incoming: ToolRequest): Promise<void> {
  const { request, response, label } = incoming;
  const body = await incoming.body();
  const fields = body ? await fieldsOf(body, request.headers["content-type"]) : {};
  const reading: ParsedArguments = body ? { arguments: recordOf(fields) } : TOO_LARGE;
  // A client that sends no API key here is still known by what it does send.
  const [basicId, basicSecret] = basicCredentials(request.headers.authorization);
  const known = [fields.refresh_token, fields.client_secret, basicSecret, fields.client_id, basicId];
  const trace = await incoming.trace({
    ...label,
    traceId: label.traceId ?? traceIdIn(asText(fields.resource)),
    credentials: [...(label.credentials ?? []), ...known.map(asText).filter(Boolean).map(secretDigest)],
  });
  const pending = await incoming.call(trace, { tool: OAUTH_TOKEN, ...reading, via: "route" });
  response.setHeader("cache-control", "no-store");
  incoming.deliver(pending.timing, pending.call.delivery);
}

async function fieldsOf(body: Buffer, contentType?: string): Promise<JsonObject> {
  const json = readJson(body).arguments;
  const fields = isObject(json) ? json : Object.fromEntries((await readForm(body, contentType)) ?? []);
  // A name that is no plain word is the debris of a mangled body, and may hold a secret itself.
  return Object.fromEntries(Object.entries(fields).filter(([name]) => /^[a-z_]{1,32}$/.test(name)));
}

/** The engine sees only digests, so the verifier is held against its challenge here. */
function recordOf(fields: JsonObject): JsonObject {
  const kept = mapFields(fields, (value, name) => (PUBLIC_FIELDS.includes(name) ? value : secretDigest(asText(value))));
  const challenge = /^tq_ac_\w+\.(.+)/.exec(asText(fields.code))?.[1];
  const proof = createHash("sha256").update(asText(fields.code_verifier)).digest("base64url");
  return challenge && challenge !== proof ? { ...kept, wrong_verifier: true } : kept;
}

function basicCredentials(authorization = ""): string[] {
  const pair = Buffer.from(/^basic +(.*)/i.exec(authorization)?.[1] ?? "", "base64").toString();
  return /^([^:]*):(.*)/.exec(pair)?.slice(1) ?? [];
}
