import { createHash } from "node:crypto";
import { auth as auth2, ClientCredentialsProvider as Credentials2 } from "@modelcontextprotocol/client";
import { auth as auth1 } from "@modelcontextprotocol/sdk/client/auth.js";
import { ClientCredentialsProvider as Credentials1 } from "@modelcontextprotocol/sdk/client/auth-extensions.js";
import { beforeAll, describe, expect, test } from "vitest";
import { Engine } from "../../src/core/engine/engine.js";
import { World } from "../../src/core/engine/world.js";
import { toolquake } from "../support/cli.js";
import { worldOf } from "../support/engine.js";
import { http, serve } from "../support/serve.js";
import { storedText } from "../support/store.js";
import { connect, LISTED, NOTES, SDKS } from "./support.js";

// The first call is refused, and so is the next that follows a good one.
const rules = [{ fault: "token_expiry", calls: [1, 3] }];
const RENEWED = ["list_notes 401", "oauth_token 200", "list_notes 200"];
const TWICE_RENEWED = [...RENEWED, ...RENEWED];
const CALLBACK = "http://localhost:1/callback";

let sandbox;
beforeAll(async () => {
  sandbox = await serve({ args: NOTES });
});

const storyOf = ({ calls }) => calls.map(({ tool, delivery }) => `${tool} ${delivery.status}`);
const list = async (client) => (await client.callTool({ name: "list_notes", arguments: {} })).structuredContent;
const visit = async (url) => new URL((await http(url, { method: "GET" })).headers.location).searchParams;

/** What an application with a user would write. `asked` is where it would send that user's browser. */
function interactive(kept = {}) {
  const save = (name) => (value) => void Object.assign(kept, { [name]: value });
  return {
    kept,
    redirectUrl: CALLBACK,
    clientMetadata: { redirect_uris: [CALLBACK], token_endpoint_auth_method: "none" },
    state: () => "mine",
    clientInformation: () => kept.client,
    saveClientInformation: save("client"),
    tokens: () => kept.tokens,
    saveTokens: save("tokens"),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: save("verifier"),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: save("discovery"),
    redirectToAuthorization: save("asked"),
  };
}

describe.each(Object.keys(SDKS))("%s gets through token_expiry unaided", (sdk) => {
  const [Credentials, auth] = sdk === "SDK 1" ? [Credentials1, auth1] : [Credentials2, auth2];
  const machine = (expectedIssuer, clientSecret = "hush") =>
    new Credentials({ clientId: "agent", clientSecret, expectedIssuer });

  async function expectRenewed(url, options, read, before = []) {
    const client = await connect(sdk, url, undefined, options);
    expect([await list(client), await list(client)]).toEqual([LISTED, LISTED]);
    expect(storyOf(await read())).toEqual([...before, ...TWICE_RENEWED]);
  }

  test("under a trace's prefix", async () => {
    const { url, read } = await sandbox.open({ rules });
    await expectRenewed(url, { authProvider: machine(url) }, read);
  });

  test("in the default trace, and no secret is stored", async () => {
    const own = await serve({ files: { "p.yaml": { rules } }, args: [...NOTES, "--profile", "p.yaml"] });
    const read = async () => own.trace((await http(`${own.url}/tools`, { method: "GET" })).headers["x-trace-id"]);
    await expectRenewed(own.url, { authProvider: machine(own.url, "SECRET") }, read);
    const { stderr } = await own.stop();
    const stored = storedText(own.cwd);
    expect(stored).toContain("client_credentials");
    expect(stored + stderr).not.toMatch(new RegExp(`SECRET|${btoa("agent:SECRET")}`));
  });

  test("where an API key is bound to the trace", async () => {
    const { read } = await sandbox.open({ rules, bind: `key of ${sdk}` });
    const requestInit = { headers: { "x-api-key": `key of ${sdk}` } };
    await expectRenewed(sandbox.url, { authProvider: machine(sandbox.url), requestInit }, read);
  });

  test("where the client's secret is", async () => {
    const { read } = await sandbox.open({ rules, bind: `secret of ${sdk}` });
    const authProvider = machine(sandbox.url, `secret of ${sdk}`);
    await auth(authProvider, { serverUrl: `${sandbox.url}/mcp` });
    await expectRenewed(sandbox.url, { authProvider }, read, ["oauth_token 200"]);
  });

  test("where only the token that expires is", async () => {
    const { read } = await sandbox.open({ rules, bind: `token of ${sdk}` });
    const tokens = { access_token: `token of ${sdk}`, refresh_token: "old", token_type: "Bearer", issuer: sandbox.url };
    await expectRenewed(sandbox.url, { authProvider: interactive({ tokens }) }, read);
  });

  test("by registering, a visit to the authorize endpoint and then a refresh, and that replays", async () => {
    const trace = await sandbox.open({ rules });
    const authProvider = interactive();
    const client = await connect(sdk, trace.url, undefined, { authProvider });
    await expect(list(client)).rejects.toThrow("Unauthorized");
    const back = await visit(authProvider.kept.asked);
    expect(back.get("state")).toBe("mine");
    await client.transport.finishAuth(sdk === "SDK 1" ? back.get("code") : back);
    expect([await list(client), await list(client)]).toEqual([LISTED, LISTED]);

    const recorded = await trace.read();
    expect(storyOf(recorded)).toEqual(TWICE_RENEWED);
    expect(recorded.calls.flatMap((call) => call.arguments.grant_type ?? [])).toEqual([
      "authorization_code",
      "refresh_token",
    ]);
    for (const secret of [back.get("code"), authProvider.kept.verifier])
      expect(JSON.stringify(recorded)).not.toContain(secret);
    expect((await toolquake(["replay", trace.id], { cwd: sandbox.cwd })).stdout).toContain("IDENTICAL");
  });
});

test.each([
  ["/.well-known/oauth-protected-resource", "", ""],
  ["/.well-known/oauth-protected-resource/mcp", "", "/mcp"],
  ["/.well-known/oauth-protected-resource/t/a/mcp", "/t/a", "/mcp"],
  ["/t/a/.well-known/oauth-protected-resource", "/t/a", ""],
])("%s and its server's metadata keep the prefix", async (path, prefix, endpoint) => {
  const get = async (where) => (await http(sandbox.url + where, { method: "GET" })).json();
  const issuer = sandbox.url + prefix;
  expect(await get(path)).toMatchObject({ resource: issuer + endpoint, authorization_servers: [issuer] });
  const server = await get(path.replace("protected-resource", "authorization-server").replace("/mcp", ""));
  expect(server).toMatchObject({ issuer, token_endpoint: `${issuer}/oauth/token` });
});

describe("a code", () => {
  const pkce = {
    code_challenge: createHash("sha256").update("right").digest("base64url"),
    code_challenge_method: "S256",
  };
  const asking = (more) =>
    `${sandbox.url}/oauth/authorize?${new URLSearchParams({ response_type: "code", redirect_uri: CALLBACK, ...more })}`;
  const redeem = async (code, code_verifier) => {
    const body = { grant_type: "authorization_code", code, code_verifier };
    return (await http(`${sandbox.url}/t/codes/oauth/token`, { body })).json().error;
  };
  const fresh = async (more) => (await visit(asking(more))).get("code");

  test("works once, and only with its verifier", async () => {
    const code = await fresh(pkce);
    expect([await redeem(code, "right"), await redeem(code, "right")]).toEqual([undefined, "invalid_grant"]);
    for (const wrong of ["wrong", undefined]) expect(await redeem(await fresh(pkce), wrong)).toBe("invalid_grant");
    expect([await redeem(await fresh()), await redeem()]).toEqual([undefined, "invalid_request"]);
  });

  test("is not given for a bad request", async () => {
    expect((await visit(asking({ response_type: "token" }))).get("error")).toBe("unsupported_response_type");
    expect((await visit(asking({ code_challenge: "plain" }))).get("error")).toBe("invalid_request");
    expect((await http(asking({ redirect_uri: "nowhere" }), { method: "GET" })).status).toBe(400);
  });

  test("is refused as it was, in a setup of revision 1", () => {
    const older = new World({ ...worldOf([]).setup, revision: 1 });
    const request = { seq: 1, at_ms: 0, tool: "oauth_token", via: "route" };
    const { result } = new Engine(older, "seed").call({
      ...request,
      arguments: { grant_type: "authorization_code", code: "a" },
    });
    expect(result.output).toEqual({
      error: "unsupported_grant_type",
      error_description: "Use client_credentials or refresh_token",
    });
  });
});

test("a contract's token_url gives tokens, and its own route goes before OAuth's", async () => {
  const route = { method: "POST", path: "/oauth/register" };
  const contract = { tool_name: "join", input_schema: {}, http: route, auth: { token_url: "/v1/oauth2/token" } };
  const own = await serve({ files: { "contracts/join.yaml": contract } });
  const trace = await own.open();
  const body = { grant_type: "client_credentials", client_secret: "SECRET" };
  expect((await http(`${trace.url}/v1/oauth2/token`, { body })).json()).toMatchObject({ token_type: "Bearer" });
  await http(`${trace.url}/oauth/register`, { body: {} });
  expect(storyOf(await trace.read())).toEqual(["oauth_token 200", "join 200"]);
  expect(JSON.stringify(await trace.read())).not.toContain("SECRET");
});
