import { once } from "node:events";
import { request } from "node:http";
import { folder, start } from "./cli.js";

/** One request on a connection of its own. A reset is `{reset: true}`, and silence `{silent: true}` with what did come. */
export function http(url, { method = "POST", headers = {}, body = undefined, patienceMs = 20_000 } = {}) {
  return new Promise((resolve) => {
    const seen = { status: undefined, headers: {}, text: "", chunks: 0 };
    const finish = (ending) => {
      clearTimeout(timer);
      resolve({ ...seen, ...ending, json: () => JSON.parse(seen.text) });
      sent.destroy();
    };
    const timer = setTimeout(() => finish({ silent: true }), patienceMs);
    const sent = request(url, { method, headers, agent: false }, (response) => {
      Object.assign(seen, { status: response.statusCode, headers: response.headers });
      response.setEncoding("utf8").on("data", (text) => {
        seen.text += text;
        seen.chunks++;
      });
      response.on("end", () => finish({}));
    });
    sent.on("error", (error) => finish({ reset: error.code === "ECONNRESET", error }));
    sent.end(body === undefined || typeof body === "string" || Buffer.isBuffer(body) ? body : JSON.stringify(body));
  });
}

/** `toolquake serve` (or `command`) on free ports, in a folder with these files. It is ended after the test file. */
export async function serve({ files = {}, args = [], command = ["serve"], cwd = folder(files), env = {} } = {}) {
  const running = start([...command, "--port", "0", "--control-port", "0", "--json", ...args], { cwd, env });
  const failed = running.done.then(({ stderr }) => Promise.reject(new Error(`it did not start: ${stderr}`)));
  failed.catch(() => {});
  while (!running.printed.stdout.includes("\n")) await Promise.race([once(running.child.stdout, "data"), failed]);
  const { url, control_url, trace_id } = JSON.parse(running.printed.stdout);

  const control = (path, body = undefined, headers = {}) =>
    http(`${control_url}${path}`, { method: body === undefined ? "GET" : "POST", body, headers });
  const call = (traceId, tool, body = {}, options = {}) =>
    http(`${url}${traceId ? `/t/${traceId}` : ""}/tools/${tool}`, { body, ...options });
  const trace = async (traceId) => (await control(`/api/traces/${traceId}`)).json();

  return {
    ...running,
    url,
    controlUrl: control_url,
    replayId: trace_id,
    control,
    call,
    trace,
    /** Opens a trace through the control API. */
    async open(opening = {}) {
      const reply = await control("/api/traces", opening);
      if (reply.status !== 201) throw new Error(reply.text);
      const { trace_id: id, url } = reply.json();
      return { id, url, call: (tool, body, options) => call(id, tool, body, options), read: () => trace(id) };
    },
    stop(signal = "SIGTERM") {
      running.child.kill(signal);
      return running.done;
    },
  };
}
