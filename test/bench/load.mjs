// A closed-loop load on raw sockets. A general HTTP client would be slower than the bare handler, and flatter every ratio.
import { randomBytes } from "node:crypto";
import { connect } from "node:net";

export const CALL = '{"query":"how to set up a staging sandbox","max_results":3}';

export function requestText({ url, path, headers = {} }, traceId, body = CALL) {
  const fields = Object.entries({
    host: url.slice("http://".length),
    "x-trace-id": traceId,
    accept: "application/json, text/event-stream",
    "content-type": "application/json",
    "content-length": body.length,
    ...headers,
  });
  return `POST ${path} HTTP/1.1\r\n${fields.map(([name, value]) => `${name}: ${value}\r\n`).join("")}\r\n${body}`;
}

function isWhole(reply) {
  const bodyAt = reply.indexOf("\r\n\r\n") + 4;
  if (bodyAt < 4) return false;
  const length = /content-length: (\d+)/i.exec(reply);
  return length ? reply.length >= bodyAt + Number(length[1]) : reply.endsWith("0\r\n\r\n");
}

/** Keeps one call in flight on each connection, until the seconds or calls are used up or the server goes. */
export async function load(server, options) {
  const {
    seconds = 3600,
    calls = Number.POSITIVE_INFINITY,
    connections = 32,
    callsInTrace = 10,
    traceId,
    body = server.body,
    // A 200 alone may carry an error, as over MCP.
    expected = "",
    onReply,
  } = options;
  const { hostname, port } = new URL(server.url);
  const latencies = [];
  const started = performance.now();
  let [left, succeeded, refused] = [calls, 0, 0];

  const client = () =>
    new Promise((resolve) => {
      const socket = connect({ host: hostname, port, noDelay: true }).setEncoding("latin1");
      let [sent, sentAt, id, request, received] = [0, 0, "", "", ""];
      const send = () => {
        if (left-- <= 0 || performance.now() - started > seconds * 1000) return socket.destroy();
        if (sent++ % callsInTrace === 0) {
          id = traceId ?? randomBytes(16).toString("hex");
          request = requestText(server, id, body);
        }
        sentAt = performance.now();
        socket.write(request);
      };
      socket.on("connect", send).on("error", resolve).on("close", resolve);
      socket.on("data", (text) => {
        received += text;
        if (!isWhole(received)) return;
        latencies.push(performance.now() - sentAt);
        if (received.includes("x-toolquake-error")) refused++;
        else onReply?.(id);
        if (received.startsWith("200", 9) && received.includes(expected)) succeeded++;
        received = "";
        send();
      });
    });

  await Promise.all(Array.from({ length: connections }, client));
  const perSecond = latencies.length / ((performance.now() - started) / 1000);
  return {
    calls: latencies.length,
    succeeded,
    refused,
    perSecond,
    p50Ms: quantile(latencies, 0.5),
    p99Ms: quantile(latencies, 0.99),
  };
}

export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))];
}
