// What `--db` names: a SQLite file, or a PostgreSQL server by its URL.
import { UserError } from "../core/errors.js";

export function isServer(location: string): boolean {
  return /^\s*postgres(ql)?:\/\//i.test(location);
}

/** Without the password. A command that is printed with it takes the password from `PGPASSWORD`. */
export function printable(location: string): string {
  if (!isServer(location)) {
    const [, scheme] = /^\s*([a-z][\w+:]+):\/\//i.exec(location) ?? [];
    if (scheme) throw new UserError(`--db takes a file or a postgres:// URL, and not a ${scheme}:// one`);
    return location;
  }
  const url = URL.canParse(location) ? new URL(location) : undefined;
  // A password with a bare / or # would be read as a part that is printed.
  if (!url || url.pathname.includes("@") || url.hash || url.search.includes("@"))
    throw new UserError(
      "--db: this is not a URL such as postgres://USER:PASSWORD@HOST:5432/DATABASE. Percent-encode any @, /, ? or # in its parts",
    );
  url.password = "";
  for (const name of [...url.searchParams.keys()]) if (/password/i.test(name)) url.searchParams.delete(name);
  return url.href;
}
