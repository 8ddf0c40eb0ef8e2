import type { Collection } from "../../core/contract/collection.js";
import { pathArguments } from "../../core/contract/route.js";
import { TOOL_NAME } from "../../core/contract/schema.js";
import { orUndefined } from "../../core/errors.js";
import { asText, fieldOf, isObject, type Json, type JsonObject } from "../../core/json.js";
import {
  attempt,
  type ContractDraft,
  type Definition,
  type ImportWishes,
  listOf,
  objectOf,
  textOf,
  Unservable,
} from "../definition.js";
import { collectionsIn, type Operation } from "./collections.js";
import { errorFormatOf } from "./error-format.js";
import { follow, LEFT_OPEN } from "./references.js";
import { declaredErrors, successOf } from "./replies.js";
import { Arguments } from "./request.js";
import { securityOf } from "./security.js";
import { upgradeOperation } from "./swagger.js";

const METHOD = /^(get|put|post|delete|options|head|patch|trace|query)$/i;
const WRITING = ["POST", "PUT", "PATCH", "DELETE"];
const IDEMPOTENCY_KEY = /^(x-)?idempotency[-_]?(key|token)$/i;

export function isOpenApi(value: Json): value is JsonObject {
  return isObject(value) && ("openapi" in value || "swagger" in value);
}

/** One that is not wanted is `undefined`, and costs no time. */
export function operationsIn(document: JsonObject, { only, stateful }: ImportWishes): (Definition | undefined)[] {
  const version = asText(document.openapi ?? document.swagger);
  if (!/^[23](\.|$)/.test(version)) return [{ name: null, reason: `version ${version} is not Swagger 2 or OpenAPI 3` }];
  const paths = Object.entries(objectOf(document.paths)).filter(([path]) => !path.startsWith("x-"));
  const found = paths.flatMap(([path, item]) => operationsAt(path, item, document));
  const collections = collectionsIn(stateful ? found.flatMap((one) => ("method" in one ? one : [])) : [], document);
  const definitions = found.map((one) => {
    if (!("method" in one)) return only.wants(null, one.id) ? one : undefined;
    const { method, path, own, whole } = one;
    const label = { id: `${method} ${path}`, name: textOf(own.operationId) ?? null };
    const basePath = orUndefined(() => serverOf(whole()).basePath) ?? "";
    const labels = [path, basePath + path, label.id, ...listOf(own.tags).map(asText)];
    if (!only.wants(label.name ?? nameFrom(method, path), ...labels)) return undefined;
    return attempt(label, () => draftOf(method, path, whole(), document, collections.get(one)));
  });
  const reason = "it is a webhook: the API sends it, and no agent calls it";
  const webhooks = Object.keys(objectOf(document.webhooks));
  return [...definitions, ...webhooks.map((name) => (only.wants(name) ? { name, reason } : undefined))];
}

type Unreadable = { id: string; name: null; reason: string };

function operationsAt(path: string, reference: Json, document: JsonObject): (Operation | Unreadable)[] {
  let item: JsonObject;
  try {
    item = follow(reference, document);
  } catch (error) {
    if (!(error instanceof Unservable)) throw error;
    return [{ id: path, name: null, reason: error.message }];
  }
  return Object.keys(item)
    .filter((key) => METHOD.test(key))
    .map((key) => {
      const own = objectOf(item[key]);
      return { method: key.toUpperCase(), path, own, whole: () => completed(own, item, document) };
    });
}

function nameFrom(method: string, path: string): string {
  return `${method.toLowerCase()}_${path}`.replace(/[^\p{L}\p{N}]+/gu, "_").replace(/_$/, "");
}

/** The operation with all that it inherits, as OpenAPI 3. */
function completed(operation: JsonObject, item: JsonObject, document: JsonObject): JsonObject {
  const all = [...listOf(item.parameters), ...listOf(operation.parameters)].map((one) => follow(one, document));
  const parameters = [...new Map(all.map((one) => [asText([one.in, one.name]), one])).values()];
  if ("swagger" in document) return upgradeOperation(operation, parameters, document);
  const servers = [operation, item, document].flatMap((level) => listOf(level.servers));
  return { ...operation, parameters, servers };
}

function serverOf(operation: JsonObject): { origin?: string; basePath: string } {
  const { url, variables } = objectOf(listOf(operation.servers)[0]);
  const filled = (textOf(url) ?? "").replace(/\{([^{}]+)\}/g, (whole, name) =>
    asText(fieldOf(fieldOf(variables, name), "default") ?? whole),
  );
  const [, origin, path = ""] = /^([^/]*\/\/[^/]*|\{[^/]*|[\w-]+[.:][^/]*)?([^?#]*)/.exec(filled) ?? [];
  const steps = path.split("/").filter((step) => step !== "" && step !== ".");
  return {
    origin: origin && /^https?:\/\/[^{]+$/i.test(origin) ? origin : undefined,
    basePath: steps.map((step) => `/${step}`).join(""),
  };
}

function draftOf(
  method: string,
  path: string,
  operation: JsonObject,
  document: JsonObject,
  collection?: Collection,
): ContractDraft {
  if (["TRACE", "QUERY"].includes(method)) throw new Unservable(`the method ${method} is not served`);
  const { origin, basePath } = serverOf(operation);
  // Authors add a fragment or a query to give one path several operations. No route holds either.
  const route = `${basePath}${path.replace(/[?#].*/s, "").replace(/^\/?/, "/")}`.replaceAll(" ", "%20");
  const { auth, parameters } = securityOf(operation, basePath, document);
  const input = new Arguments(route, { ...operation, parameters }, document);
  const responses = objectOf(operation.responses);
  const success = successOf(responses, { path, basePath, document });
  const { query, ...places } = input.route;
  const identity = [...new Set(pathArguments(route))];
  const writes = WRITING.includes(method);
  const schemas = { input_schema: input.schema, output_schema: success.schema };
  const tag = textOf(listOf(operation.tags)[0])?.replace(/\s+/g, "_");
  const words = [...new Set([textOf(operation.summary), textOf(operation.description)])].filter(Boolean);
  return {
    fields: {
      service: tag && TOOL_NAME.test(tag) ? tag : undefined,
      description: words.join("\n\n").trim() || undefined,
      writes,
      identity: identity.length > 0 ? identity : undefined,
      idempotency_key: input.names.find((name) => IDEMPOTENCY_KEY.test(name)) ?? (writes ? false : undefined),
      http: {
        method,
        path: route,
        status: success.status,
        query: query?.length === 0 && method.startsWith("P") ? undefined : query,
        ...places,
      },
      auth,
      error_format: errorFormatOf(responses, origin, document),
      collection,
      ...schemas,
      faults: declaredErrors(responses, document),
      responses: success.responses,
    },
    fallbackName: nameFrom(method, path),
    upstream: { url: origin, protocol: "http" },
    notes: [...input.notes, ...success.notes, ...(JSON.stringify(schemas).includes(LEFT_OPEN) ? [LEFT_OPEN] : [])],
  };
}
