// How a client that got a 401 finds the token endpoint, and so comes back to its own trace.
import { GRANT_TYPES } from "../../core/engine/tokens.js";
import { jsonReply } from "../../core/replies.js";
import type { Reply } from "../../core/wire.js";
import type { ToolRequest } from "../tool-request.js";

/** The RFCs put a trace's prefix after the well-known name, and some clients put it before. */
export const METADATA_PATH = /^\/\.well-known\/oauth-(protected-resource|authorization-server)(\/t\/[^/]+)?(\/mcp)?$/;

/** The metadata of RFC 9728 or RFC 8414. The issuer is the base URL that the client was given, so it can be pinned. */
export function describeOAuth(incoming: ToolRequest): void {
  const { baseUrl, path, target } = incoming;
  const [, kind, prefix = "", endpoint = ""] = METADATA_PATH.exec(path.replace(/\/$/, "")) ?? [];
  const issuer = baseUrl + prefix;
  const resource = {
    resource: issuer + endpoint + target.slice(path.length),
    authorization_servers: [issuer],
    bearer_methods_supported: ["header"],
  };
  const server = {
    issuer,
    authorization_endpoint: `${issuer}/oauth/authorize`,
    token_endpoint: `${issuer}/oauth/token`,
    registration_endpoint: `${issuer}/oauth/register`,
    response_types_supported: ["code"],
    grant_types_supported: GRANT_TYPES,
    token_endpoint_auth_methods_supported: ["client_secret_basic", "client_secret_post", "none"],
    code_challenge_methods_supported: ["S256"],
    authorization_response_iss_parameter_supported: true,
  };
  incoming.send(jsonReply(200, kind === "protected-resource" ? resource : server));
}

/**
 * A 401 of the MCP endpoint, with the address of its metadata. Where only the dead token or the message named the
 * trace, the resource names it too: that is all that a client repeats to the token endpoint.
 */
export async function withMetadataAddress(reply: Reply, incoming: ToolRequest, traceId: string): Promise<Reply> {
  const challenge = reply.headers["www-authenticate"] ?? "";
  if (!/^bearer\b/i.test(challenge) || challenge.includes("resource_metadata=")) return reply;
  const { origin, prefix, sandbox } = incoming;
  const foundAnyway = prefix !== "" || (await sandbox.find({})).head.trace_id === traceId;
  const query = foundAnyway ? "" : `?${new URLSearchParams({ trace_id: traceId })}`;
  const address = JSON.stringify(`${origin}/.well-known/oauth-protected-resource${prefix}/mcp${query}`);
  const named = `${challenge}${challenge.includes("=") ? "," : ""} resource_metadata=${address}`;
  return { ...reply, headers: { ...reply.headers, "www-authenticate": named } };
}

export function traceIdIn(resource: string): string | undefined {
  return (URL.canParse(resource) && new URL(resource).searchParams.get("trace_id")) || undefined;
}
