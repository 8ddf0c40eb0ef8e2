import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { beforeAll, expect, test } from "vitest";
import { ROOT } from "../support/cli.js";
import { http, serve } from "../support/serve.js";
import { connect, LISTED, NOTES, opening, post, toolCall } from "./support.js";

let sandbox;
beforeAll(async () => {
  sandbox = await serve({ args: NOTES });
});

const LIST = { name: "list_notes", arguments: {} };
const list = (url, headers = {}) => post(url, toolCall("list_notes"), { headers });
const statusOf = async (url, headers) => (await list(url, headers)).status;
const bearer = ({ access_token }) => ({ authorization: `Bearer ${access_token}` });
const grant = async (url, body) => (await http(`${url}/oauth/token`, { body })).json();
const signIn = (url) => grant(url, { grant_type: "client_credentials" });
const refresh = (url, { refresh_token }) => grant(url, { grant_type: "refresh_token", refresh_token });

/** By profile: the fault that it must produce. */
const REPORTS = {
  async "retry-repeats-write"({ url, read }) {
    const client = await connect("SDK 1", url);
    const add = () => client.callTool({ name: "add_note", arguments: { text: "once" } });
    await expect(add()).rejects.toThrow("fetch failed");
    await add();
    expect((await read()).state.notes.filter(({ text }) => text === "once")).toHaveLength(2);
  },

  async "error-causes-reconnect"({ url }) {
    const client = await connect("SDK 1", url);
    await expect(client.callTool(LIST)).rejects.toMatchObject({ code: -32602 });
    expect((await client.callTool(LIST)).structuredContent).toEqual(LISTED);
  },

  async "session-never-reopened"({ url }) {
    const client = await connect("SDK 1", url);
    await client.callTool(LIST);
    for (const _ of [2, 3]) await expect(client.callTool(LIST)).rejects.toMatchObject({ code: 404 });
    expect((await (await connect("SDK 1", url)).callTool(LIST)).structuredContent).toEqual(LISTED);
  },

  async "token-never-refreshed"({ url }) {
    const tokens = await signIn(url);
    for (const status of [200, 401, 401]) expect(await statusOf(url, bearer(tokens))).toBe(status);
    expect(await statusOf(url, bearer(await refresh(url, tokens)))).toBe(200);
  },

  async "parallel-refreshes"({ url }) {
    const tokens = await signIn(url);
    expect(await Promise.all([1, 2].map(() => statusOf(url, bearer(tokens))))).toEqual([401, 401]);
    const renewals = await Promise.all([1, 2].map(() => refresh(url, tokens)));
    expect(renewals.flatMap(({ error }) => error ?? [])).toEqual(["invalid_grant"]);
    expect(await statusOf(url, bearer(renewals.find(({ error }) => !error)))).toBe(200);
  },

  async "text-while-connecting"({ url }) {
    const { status, headers } = await post(url, opening());
    expect([status, headers["content-type"]]).toEqual([200, "text/plain; charset=utf-8"]);
    await expect(connect("SDK 1", url)).rejects.toThrow("text/plain");
  },

  async "stalled-stream"({ url }) {
    await post(url, opening());
    expect(await post(url, toolCall("list_notes"), { patienceMs: 2000 })).toMatchObject({
      silent: true,
      headers: { "content-type": "text/event-stream" },
      text: expect.stringMatching(/^event: message\ndata: \{.*$/),
    });
  },

  async "retry-after-dropped"({ url }) {
    const { status, headers } = await list(url);
    expect([status, headers["retry-after"]]).toEqual([429, "2"]);
    await sleep(2000);
    expect(await statusOf(url)).toBe(200);
  },

  async "permanent-error-retried"({ url }) {
    const client = await connect("SDK 1", url);
    for (let tries = 0; tries < 24; tries++) expect((await client.callTool(LIST)).isError).toBe(true);
  },

  async "context-overflow"({ url }) {
    const { content } = await (await connect("SDK 1", url)).callTool(LIST);
    expect(content[0].text.length).toBeGreaterThanOrEqual(4 * 2 ** 20);
  },

  async "empty-content"({ url }) {
    expect(await (await connect("SDK 1", url)).callTool(LIST)).toEqual({ content: [] });
  },
};

test("every profile has a test", () => {
  const files = Object.keys(REPORTS).map((name) => `${name}.yaml`);
  expect(readdirSync(join(ROOT, "fault-profiles/field-reports")).sort()).toEqual(files.sort());
});

test.concurrent.each(Object.keys(REPORTS))("%s", async (profile) => REPORTS[profile](await sandbox.open({ profile })));

test("--profile finds one by its name", async () => {
  const { url } = await serve({ args: [...NOTES, "--profile", "empty-content"] });
  expect((await list(url)).json().result).toEqual({ content: [] });
});
