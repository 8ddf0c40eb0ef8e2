import { routeKey } from "./route.js";
import type { Contract } from "./schema.js";

export interface Clash {
  index: number;
  earlier: number;
  key: "tool_name" | "http";
  message: string;
}

/** The contracts that claim a name or a route which an earlier one has. */
export function clashesIn(contracts: Contract[]): Clash[] {
  const claims = new Map<string, number>();
  return contracts.flatMap(({ tool_name, http }, index) => {
    const claim = (key: Clash["key"], what: string): Clash[] => {
      const earlier = claims.get(what) ?? index;
      claims.set(what, earlier);
      return earlier === index ? [] : [{ index, earlier, key, message: `${what} is taken. Change it here or there` }];
    };
    return [
      ...claim("tool_name", `the name "${tool_name}"`),
      ...(http ? claim("http", `the route ${routeKey(http)}`) : []),
    ];
  });
}
