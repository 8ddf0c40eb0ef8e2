import { asLastPage } from "../../core/contract/last-page.js";
import type { HeaderTemplates } from "../../core/contract/reply-parts.js";
import { pathArguments } from "../../core/contract/route.js";
import { literalTemplate } from "../../core/contract/template.js";
import { orUndefined } from "../../core/errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import { HEADER_NAME } from "../../core/replies.js";
import { encoded } from "../../core/words.js";
import { listOf, objectOf } from "../definition.js";
import { identifier, inputField } from "../expressions.js";
import { examplesOf, localPart } from "./references.js";
import { sampleOf, schemaFor } from "./schemas.js";

/** About the connection or the bytes, or set by the sandbox. A made-up `Link` would name a next page for ever. */
const NOT_WRITTEN =
  /^(content-(type|length|encoding|range|md5)|transfer-encoding|connection|keep-alive|date|set-cookie|link|x-trace-id|x-toolquake-error)$/i;
const ADDRESS = /(^|-)location$/i;
const ABOUT_PROGRESS = /job|operation|task|status|queue/i;

/** Where an operation stands in its document. */
export interface OperationPlace {
  path: string;
  basePath: string;
  document: JsonObject;
}

/** Of a header or a parameter: its example, or else a value that fits its schema. */
function sampleFor(name: string, declared: JsonObject, document: JsonObject): Json | undefined {
  const [example] = examplesOf(declared, document);
  if (example !== undefined) return example;
  const schema = { type: "object", properties: { [name]: declared.schema ?? { type: "string" } } };
  return orUndefined(() => fieldOf(sampleOf(schemaFor("reply", schema, document)), name));
}

/** The route that an agent can follow a made-up address to: for a 202 one about jobs, else the item below this path. */
function addressOf(status: number, { path, basePath, document }: OperationPlace, fields: string[]): string {
  const own = pathArguments(path);
  const paths = objectOf(document.paths);
  const readable = Object.keys(paths).filter((other) => localPart(paths[other], document).get && other.includes("{"));
  const below = readable.filter((other) => /^(.*)\/\{[^/]+\}$/.exec(other)?.[1] === path.replace(/\/$/, ""));
  const progress = readable.filter((other) => ABOUT_PROGRESS.test(other));
  const [target = `${path.replace(/\/$/, "")}/{new id}`] =
    status === 202 ? [...below.filter((one) => progress.includes(one)), ...progress, ...below] : below;
  const item = localPart(fieldOf(paths, target), document);
  const parameters = [...listOf(fieldOf(item.get, "parameters")), ...listOf(item.parameters)].map((one) =>
    localPart(one, document),
  );
  return `${basePath}${target}`.replace(/\{([^{}]+)\}/g, (_, name: string) => {
    if (own.includes(name)) return `\${${inputField(name)}}`;
    const given = [name, name.replace(/.*_/, ""), "id"].find((field) => fields.includes(field));
    if (given) return `\${output.${identifier(given)} || id}`;
    const declared = parameters.find((one) => one.in === "path" && one.name === name);
    const made = declared && sampleFor(name, declared, document);
    return made === undefined ? "${id}" : encoded(made);
  });
}

/** The headers that a reply declares. An address keeps only its path, so that an agent which follows it stays in the sandbox. `fields` are those of the output. */
export function headersOf(
  response: JsonObject,
  status: number,
  place: OperationPlace,
  fields: string[],
): HeaderTemplates {
  const { document } = place;
  const declared = objectOf(response.headers);
  const located = status < 300 || Object.keys(declared).some((name) => /^location$/i.test(name));
  const headers = Object.entries(located ? declared : { ...declared, Location: {} })
    .filter(([name]) => HEADER_NAME.test(name) && !NOT_WRITTEN.test(name))
    .flatMap(([name, reference]) => {
      const header = localPart(reference, document);
      if (ADDRESS.test(name)) {
        const { example, examples } = localPart(header.schema, document);
        const given = [...examplesOf(header, document), example, ...listOf(examples)]
          .map(asText)
          .find((text) => text.includes("/"));
        const path = given?.replace(/^(\w+:)?\/\/[^/?#]*\/?/, "/");
        return [[name.toLowerCase(), path === undefined ? addressOf(status, place, fields) : literalTemplate(path)]];
      }
      // A made-up wait would only slow the agent down.
      if (/^retry-after$/i.test(name))
        return status === 202 ? [["retry-after", asText(examplesOf(header, document)[0] ?? 1)]] : [];
      const page = asLastPage({ items: [], [name]: sampleFor(name, header, document) ?? null }, () => []);
      const value = fieldOf(page, name) ?? null;
      const text = (isObject(value) ? Object.entries(value).flat() : [value].flat()).map(asText).join(",");
      return value === null ? [] : [[name.toLowerCase(), literalTemplate(text)]];
    });
  return Object.fromEntries(headers);
}
