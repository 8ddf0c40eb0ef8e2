import { createRequire } from "node:module";
import { dirname } from "node:path";

// By the package's own name, since this code runs both as it is compiled and from the command's bundle.
const load = createRequire(import.meta.url);

export const PACKAGE_ROOT: string = dirname(load.resolve("toolquake/package.json"));
export const VERSION: string = load("toolquake/package.json").version;
