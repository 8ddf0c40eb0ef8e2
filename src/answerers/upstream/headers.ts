type Headers = Record<string, string | string[] | undefined>;

/** These are about one connection, or about how one body was packed for it (RFC 9110, 7.6.1), or they are ours. */
const OF_ONE_HOP =
  /^(host|connection|keep-alive|te|trailer|transfer-encoding|upgrade|expect|proxy-.*|alt-svc|accept-encoding|content-length|x-trace-id|x-toolquake-error)$/;

/** The headers that a proxy passes on, either way. Their names are in lower case. */
export function endToEnd(headers: Headers): Record<string, string | string[]> {
  const named = String(headers.connection ?? "")
    .toLowerCase()
    .split(/\s*,\s*/);
  const kept = Object.entries(headers).filter(([name]) => !OF_ONE_HOP.test(name) && !named.includes(name));
  return Object.fromEntries(kept.flatMap(([name, value]) => (value === undefined ? [] : [[name, value]])));
}
