import http, { type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";

/** No connection was made, so the other side never saw the request. */
export class NotConnected extends Error {
  override name = "NotConnected";
}

/** Not `fetch`, which gives up on a reply after five minutes and refuses some ports. `timeout` is of silence. */
export function send(url: string, options: RequestOptions, body?: string): Promise<IncomingMessage> {
  const secure = /^https:/i.test(url);
  return new Promise((resolve, reject) => {
    let connected = false;
    const request = (secure ? https : http).request(url, options, resolve);
    request.on("socket", (socket) => {
      connected = request.reusedSocket;
      if (connected) return;
      socket.once(secure ? "secureConnect" : "connect", () => {
        connected = true;
      });
    });
    if (options.timeout) request.on("timeout", () => request.destroy(new Error("it did not answer in time")));
    request.on("error", (error: NodeJS.ErrnoException) =>
      reject(connected ? error : new NotConnected(error.message || error.code)),
    );
    request.end(body);
  });
}
