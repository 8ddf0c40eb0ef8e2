import { EnvHttpProxyAgent } from "undici";

/** curl takes a bare `host:port` too. */
const addressIn = (name: string): string | undefined =>
  (process.env[name] ?? process.env[name.toUpperCase()])?.replace(/^(?!\w+:\/\/|$)/, "http://");

/** The way to users' real services: by `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. The caller's deadline is the only one. */
export const dispatcher = new EnvHttpProxyAgent({
  httpProxy: addressIn("http_proxy"),
  httpsProxy: addressIn("https_proxy"),
  // Many proxies allow a tunnel only to port 443, so plain HTTP is asked for as curl does it.
  proxyTunnel: false,
  headersTimeout: 0,
  bodyTimeout: 0,
});
