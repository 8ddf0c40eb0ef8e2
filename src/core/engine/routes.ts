import { memoized } from "../collections.js";
import { pathArguments, type Route } from "../contract/route.js";
import type { Contract } from "../contract/schema.js";
import { decoded } from "../words.js";
import type { World } from "./world.js";

export interface RouteMatch {
  contract: Contract;
  route: Route;
  pathValues: Record<string, string>;
}

type RouteEntry = Omit<RouteMatch, "pathValues"> & { pattern: RegExp; rank: string };

const ARGUMENT = "([^/]{1,2048}?)";

function entryOf(contract: Contract, route: Route): RouteEntry {
  const path = route.path.replace(/\/$/, "");
  const literals = path
    .split(/\{[^{}]+\}/)
    .map((text) => encodeURI(decoded(text)).replace(/[.*+?^$()|[\]\\]/g, "\\$&"));
  // Left to right, a fixed segment goes before a partly fixed one, and that before a bare argument.
  const rank = path.split("/").map((segment) => (!segment.includes("{") ? 0 : /^\{[^{}]+\}$/.test(segment) ? 2 : 1));
  // An argument that shares its segment with the next ends at the first place that it can. To try the others in
  // turn would find no more, and could take minutes.
  const source = literals.reduce((soFar, literal, nth) => {
    const isShared = nth < literals.length - 1 && !literal.includes("/");
    return soFar + (isShared ? `(?=${ARGUMENT}${literal})(?:\\${nth})` : ARGUMENT) + literal;
  });
  return { contract, route, pattern: new RegExp(`^${source}/?$`), rank: rank.join("") };
}

const tableOf = memoized(({ setup }: World) =>
  setup.contracts
    .flatMap((contract) => (contract.http ? entryOf(contract, contract.http) : []))
    .sort((a, b) => (a.rank < b.rank ? -1 : a.rank > b.rank ? 1 : 0)),
);

/** A HEAD is answered as a GET is, unless it has a contract of its own. */
export function matchRoute(world: World, method: string, path: string): RouteMatch | undefined {
  // An upstream would resolve these, and so be asked for a route that no contract has.
  if (/[/\\](\.|%2e){1,2}([/\\]|$)|\\/i.test(path)) return undefined;
  for (const { contract, route, pattern } of tableOf(world)) {
    const found = route.method === method && pattern.exec(path);
    if (!found) continue;
    const values = pathArguments(route.path).map((name, index) => [name, decoded(found[index + 1] as string)]);
    return { contract, route, pathValues: Object.fromEntries(values) };
  }
  return method === "HEAD" ? matchRoute(world, "GET", path) : undefined;
}

/** The methods that have a route at the path of a miss, which is recorded as `METHOD PATH`. */
export function allowedMethods(world: World, miss: string): string[] {
  const path = encodeURI(miss.slice(miss.indexOf(" ") + 1).toWellFormed());
  const methods = new Set(tableOf(world).flatMap(({ route, pattern }) => (pattern.test(path) ? route.method : [])));
  if (methods.has("GET")) methods.add("HEAD");
  return [...methods].some((method) => miss.startsWith(`${method} `)) ? [] : [...methods].sort();
}
