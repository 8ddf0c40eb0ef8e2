import { EnvHttpProxyAgent } from "undici";

/** The way to users' real services: by `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`. The caller's deadline is the only one. */
export const dispatcher = new EnvHttpProxyAgent({
  // Many proxies allow a tunnel only to port 443, so plain HTTP is asked for as curl does it.
  proxyTunnel: false,
  headersTimeout: 0,
  bodyTimeout: 0,
});
