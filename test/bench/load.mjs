// A closed-loop load on raw sockets. A general HTTP client would be slower than the bare handler, and flatter every ratio.
import { randomBytes } from "node:crypto";
import { connect } from "node:net";

export const CALL = '{"query":"how to set up a staging sandbox","max_results":3}';
const CALLS_IN_TRACE = 10;

/** Keeps one call in flight on each connection, for so long. Gives calls a second, the p99 and the count of each status. */
export async function load(url, { seconds, connections = 32 }) {
  const { hostname, port, host } = new URL(url);
  const latencies = [];
  const statuses = {};
  const started = performance.now();

  const client = () =>
    new Promise((resolve, reject) => {
      const socket = connect({ host: hostname, port, noDelay: true }).setEncoding("latin1");
      let [sent, sentAt, request, received] = [0, 0, "", ""];
      const send = () => {
        if (sent++ % CALLS_IN_TRACE === 0) {
          const headers = `host: ${host}\r\nx-trace-id: ${randomBytes(16).toString("hex")}\r\ncontent-type: application/json`;
          request = `POST /tools/search HTTP/1.1\r\n${headers}\r\ncontent-length: ${CALL.length}\r\n\r\n${CALL}`;
        }
        sentAt = performance.now();
        socket.write(request);
      };
      socket.on("connect", send).on("error", reject).on("close", resolve);
      socket.on("data", (text) => {
        received += text;
        const bodyAt = received.indexOf("\r\n\r\n") + 4;
        if (bodyAt < 4 || received.length < bodyAt + Number(/content-length: (\d+)/i.exec(received)[1])) return;
        if (received.includes("x-toolquake-error")) reject(new Error(`The sandbox refused a call: ${received}`));
        const status = received.slice(9, 12);
        statuses[status] = (statuses[status] ?? 0) + 1;
        latencies.push(performance.now() - sentAt);
        received = "";
        if (performance.now() - started < seconds * 1000) send();
        else socket.destroy();
      });
    });

  await Promise.all(Array.from({ length: connections }, client));
  const perSecond = latencies.length / ((performance.now() - started) / 1000);
  return { calls: latencies.length, perSecond, p99Ms: quantile(latencies, 0.99), statuses };
}

export function quantile(values, share) {
  return Float64Array.from(values).sort()[Math.min(values.length - 1, Math.floor(values.length * share))];
}
