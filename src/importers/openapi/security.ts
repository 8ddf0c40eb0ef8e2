import type { Contract } from "../../core/contract/schema.js";
import { orUndefined } from "../../core/errors.js";
import { asText, fieldOf, type JsonObject } from "../../core/json.js";
import { listOf, objectOf, textOf } from "../definition.js";
import { localPart } from "./references.js";

/** Google's documents, among others, list these as parameters and not as schemes. */
const KEY_PARAMETER = /^(api[-_]?key|(access|oauth)[-_]?token)$/i;

/** All the document's schemes, since a client sends its key everywhere. Those that the operation names come first. */
function schemesOf(operation: JsonObject, document: JsonObject): JsonObject[] {
  const all = objectOf(fieldOf(document.components, "securitySchemes") ?? document.securityDefinitions);
  const own = listOf(operation.security ?? document.security).flatMap((choice) => Object.keys(objectOf(choice)));
  return [...new Set([...own, ...Object.keys(all)])].map((name) => localPart(fieldOf(all, name), document));
}

function looksLikeKey({ in: place, name, description, required }: JsonObject): boolean {
  const named = KEY_PARAMETER.test(asText(name)) || (name === "key" && /^api key\b/i.test(asText(description)));
  return place === "query" && required !== true && named;
}

/** Where the operation takes credentials and the service hands them out, and the parameters that are not credentials. */
export function securityOf(
  operation: JsonObject,
  basePath: string,
  document: JsonObject,
): { auth?: Contract["auth"]; parameters: JsonObject[] } {
  const schemes = schemesOf(operation, document);
  const parameters = listOf(operation.parameters).map(objectOf);
  const keys = [...schemes.filter(({ type }) => type === "apiKey"), ...parameters.filter(looksLikeKey)];
  const namesIn = (place: string): string[] => [
    ...new Set(keys.flatMap((key) => (key.in === place && textOf(key.name)) || [])),
  ];
  const [query, headers] = [namesIn("query"), namesIn("header")];
  const isKey = ({ in: place, name }: JsonObject): boolean =>
    place === "query"
      ? query.includes(asText(name))
      : place === "header" && headers.some((header) => header.toLowerCase() === asText(name).toLowerCase());

  const flows = schemes.flatMap((scheme) => {
    const { clientCredentials, ...others } = objectOf(scheme.flows);
    return [scheme, clientCredentials, ...Object.values(others)];
  });
  const urls = flows.flatMap((flow) => ["tokenUrl", "refreshUrl"].flatMap((key) => textOf(fieldOf(flow, key)) ?? []));
  const pathOf = (url: string): string[] =>
    orUndefined(() => [new URL(url, `http://server${basePath}/`).pathname]) ?? [];
  const tokenPaths = [...new Set(urls.flatMap(pathOf))];
  const auth = {
    query: query.length > 1 ? query : query[0],
    header: headers.find((name) => /^(?!authorization$)[\w-]+$/i.test(name)),
    token_url: tokenPaths.length > 1 ? tokenPaths : tokenPaths[0],
  };
  return {
    auth: Object.values(auth).some(Boolean) ? auth : undefined,
    parameters: parameters.filter((parameter) => !isKey(parameter)),
  };
}
