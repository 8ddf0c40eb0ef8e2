// What a client sees of each fault, on `list_notes`: over HTTP, over MCP, and over stdio.
import { expect } from "vitest";
import { LISTED, MEI, MILK } from "./support.js";

const matching = (pattern) => expect.stringMatching(pattern);
const WHOLE = JSON.stringify(LISTED);
const SILENCE = { silent: true, text: "" };
const body = (code, message) => ({ status: "error", code, message });

const content = (text) => [{ type: "text", text }];
const result = (fields) => ({ parsed: { jsonrpc: "2.0", id: expect.any(Number), result: fields } });
const rpcError = (code, message, data = undefined) => ({
  parsed: { jsonrpc: "2.0", id: expect.any(Number), error: { code, message, data } },
});
const failed = (text) => result({ content: content(text), isError: true });

/** A successful reply with this output, on every surface. */
function gives(output, more = {}, text = JSON.stringify(output)) {
  const stdio = { ...result({ content: content(text), structuredContent: output }), ...more };
  return { http: { status: 200, parsed: output, ...more }, mcp: { status: 200, ...stdio }, stdio };
}

/** Trouble on the transport, which an MCP client meets just as any other does. */
const onTheWire = (http, stdio) => ({ http, mcp: http, stdio });

function refusal(status, message, code, headers = {}) {
  const parsed = body(status, message);
  return onTheWire({ status, parsed, headers: expect.objectContaining(headers) }, rpcError(code, message, parsed));
}

/** `http` over HTTP, and this in a 200 over MCP. */
const inBand = ({ http }, stdio) => ({ http, mcp: { status: 200, ...stdio }, stdio });
const asIsError = (row, more = {}) => inBand(row, failed(JSON.stringify({ ...row.http.parsed, ...more })));

const UNAVAILABLE = refusal(503, "Service Unavailable", -32603);
const LIMITED = refusal(429, "Too Many Requests", 429, { "retry-after": "30" });
const LIMITED_ERROR = rpcError(429, "Too Many Requests", { ...LIMITED.http.parsed, retry_after_s: 30 });
const RESET_BODY = body(502, "Connection reset by peer");
const RESET = onTheWire({ reset: true, text: "" }, rpcError(-32603, RESET_BODY.message, RESET_BODY));
const EMPTY = onTheWire({ status: 200, text: "" }, rpcError(-32603, "Empty response"));
const SLOW = { waited: true };
const CUT_LINE = { text: matching(/^\{.*"text":"\{\\"notes\\":\[$/), parsed: undefined };
const DELETE_MILK = { fault: "state_change", effects: [{ delete: "notes", where: { text: "Buy milk" } }] };

/** A reply that took this long has `waited`. */
export const WAIT_MS = 300;

/** By `FAULT` or `FAULT at LAYER`. `rule` holds its settings, and `also` is a rule that it needs to show. */
export const TABLE = {
  latency: { rule: { ms: WAIT_MS }, ...gives(LISTED, SLOW) },
  error: { rule: { status: 418, message: "No coffee" }, ...refusal(418, "No coffee", 418) },
  service_unavailable: UNAVAILABLE,
  timeout: { rule: { ms: WAIT_MS }, ...refusal(504, "Gateway Timeout", -32603), all: SLOW },
  hang: onTheWire(SILENCE, SILENCE),
  connection_reset: RESET,
  html_error: {
    rule: { page: "nginx" },
    ...onTheWire(
      { status: 502, type: "text/html", text: matching(/^<html>.*nginx/s) },
      rpcError(-32603, matching(/^HTTP 502: <html>/)),
    ),
  },
  text_error: onTheWire(
    { status: 401, type: "text/plain", text: "Unauthorized: Jwt is expired" },
    rpcError(401, "HTTP 401: Unauthorized: Jwt is expired"),
  ),
  truncated_json: {
    rule: { keep_chars: 10 },
    http: { status: 200, text: '{"notes":[' },
    mcp: { status: 200, type: "application/json", ...CUT_LINE },
    stdio: CUT_LINE,
  },
  stalled_body: {
    http: { status: 200, silent: true, text: WHOLE.slice(0, WHOLE.length / 2) },
    mcp: { status: 200, silent: true, type: "text/event-stream", text: matching(/^event: message\ndata: .*milk.*$/) },
    stdio: SILENCE,
  },
  empty_body: EMPTY,
  slow_body: { rule: { ms: WAIT_MS * 2 }, ...gives(LISTED, SLOW), sockets: { dripped: true } },
  partial_result: gives({ notes: [MILK] }),
  empty_result: gives({ notes: [] }),
  oversized_result: {
    rule: { bytes: 100_000 },
    ...gives({ notes: expect.toSatisfy((notes) => notes.length > 2000) }, {}, matching(/^.{100000}/)),
  },
  error_in_200: gives(body(500, "Internal Server Error")),
  schema_drift: { rule: { change: "retype" }, ...gives({ notes: { items: [MILK, MEI] } }) },
  clock_skew: gives({
    notes: [
      { ...MILK, at: "2026-01-02T09:00:00Z" },
      { ...MEI, at: "2026-01-03T09:00:00Z" },
    ],
  }),
  token_expiry: refusal(401, "The access token expired", 401, { "www-authenticate": matching(/invalid_token/) }),
  rate_limit: { rule: { retry_after_s: 30 }, ...asIsError(LIMITED, { retry_after_s: 30 }) },
  outage: asIsError(UNAVAILABLE),
  pool_exhausted: {
    rule: { ms: WAIT_MS },
    ...asIsError(refusal(503, `No connection became free in the pool within ${WAIT_MS} ms`)),
    all: SLOW,
  },
  session_lost: refusal(404, "Session not found", 404),
  reorder: { rule: { ms: WAIT_MS }, ...gives(LISTED, SLOW) },
  stale_read: { also: DELETE_MILK, ...gives(LISTED) },
  state_change: { rule: DELETE_MILK, ...gives({ notes: [MEI] }) },

  "error at transport": UNAVAILABLE,
  "error at jsonrpc": inBand(UNAVAILABLE, UNAVAILABLE.stdio),
  "error at result": asIsError(UNAVAILABLE),
  "rate_limit at transport": { rule: { retry_after_s: 30 }, ...LIMITED, stdio: LIMITED_ERROR },
  "rate_limit at jsonrpc": { rule: { retry_after_s: 30 }, ...inBand(LIMITED, LIMITED_ERROR) },
  "connection_reset at jsonrpc": inBand(RESET, RESET.stdio),
  "connection_reset at result": inBand(RESET, failed(JSON.stringify(RESET_BODY))),
  "text_error at result": inBand({ http: { status: 401 } }, failed("HTTP 401: Unauthorized: Jwt is expired")),
  "truncated_json at result": {
    rule: { keep_chars: 10 },
    ...inBand({ http: { text: '{"notes":[' } }, failed('{"notes":[')),
  },
  "error_in_200 at result": asIsError(gives(body(500, "Internal Server Error"))),
  "empty_body at result": inBand(EMPTY, result({ content: [] })),
  "stalled_body at transport": {
    rule: { whole: true },
    http: { status: 200, silent: true, text: WHOLE },
    mcp: {
      status: 200,
      silent: true,
      type: "text/event-stream",
      text: matching(/^event: message\ndata: .*Mei.*\}\n$/),
    },
    stdio: SILENCE,
  },
  "hang at result": onTheWire(SILENCE, SILENCE),
};

/** Every row's rules. A call meets those of the row that its `folder` names. */
export const RULES = Object.entries(TABLE).flatMap(([name, { rule, also }]) => {
  const [fault, layer] = name.split(" at ");
  const trigger = { tool: "list_notes", when: `input.folder == '${name}'` };
  return [
    { id: name, fault, layer, ...trigger, ...rule },
    ...(also ? [{ id: `${name} too`, ...trigger, ...also }] : []),
  ];
});
