import type { IncomingHttpHeaders } from "node:http";
import { cached, memoized } from "../../core/collections.js";
import { ifBrief } from "../../core/contract/budget.js";
import { type Validator, validatorOf } from "../../core/contract/json-schema.js";
import { placeOf, SENT_BODY } from "../../core/contract/route.js";
import {
  declaredFields,
  declaredTypes,
  partsOfField,
  rebased,
  schemasOfField,
} from "../../core/contract/schema-parts.js";
import type { RouteMatch } from "../../core/engine/routes.js";
import { orUndefined } from "../../core/errors.js";
import { fieldOf, type Json, type JsonObject, tryParse, utf8Text, withoutField } from "../../core/json.js";
import { type ParsedArguments, readJson } from "../body.js";
import { readForm } from "./form.js";
import { pathSplits } from "./path-splits.js";
import {
  combinations,
  type Expected,
  fieldsIn,
  objectReadings,
  partsIn,
  pathPairs,
  type TextField,
  validAmong,
} from "./text-fields.js";

interface Sent {
  query: URLSearchParams;
  headers: IncomingHttpHeaders;
  body: Buffer;
}

/** What the body can be taken for. */
type Content = { json?: string; form?: TextField[]; text?: string };

const LONG_VALUE_CHARS = 1000;

/** A query parameter of such a name is a credential, unless the contract says that it is an argument. */
const SECRET_PARAMETER = /^(api[-_]?key|(access|oauth)[-_]?token|token|key)$/i;

/** The arguments in a request to a contract's own route. Text that has several readings gets the first that is valid. */
export async function routeArguments(match: RouteMatch, sent: Sent): Promise<ParsedArguments> {
  const { contract, route } = match;
  const root = contract.input_schema;
  const input = partsIn({ schemas: [root], root });
  const keys = [contract.auth?.query ?? []].flat();
  const texts: TextField[] = [...sent.query].filter(
    ([name]) => !keys.includes(name) && (fieldsIn(input).has(name) || !SECRET_PARAMETER.test(name)),
  );
  for (const name of route.headers ?? []) {
    const value = sent.headers[name.toLowerCase()];
    if (value !== undefined) texts.push([name, String(value)]);
  }

  const content: Content = {};
  if (sent.body.length > 0) {
    const json = readJson(sent.body);
    const mediaType = sent.headers["content-type"] ?? "";
    const takesText = route.body !== undefined && declaredTypes(partsOfField(input, route.body, root)).has("string");
    if (!json.unreadable) content.json = utf8Text(sent.body)?.trim();
    // `curl -d '{…}'` calls its JSON a form.
    if (!content.json?.startsWith("{")) content.form = await readForm(sent.body, mediaType);
    if (takesText && !/[/+]json\b(?!-)/i.test(mediaType)) content.text = sent.body.toString();
    // A real service may take what no contract describes. Its text is kept, to tell one such call from another.
    const isOpaque =
      contract.upstream && route.body === undefined && !content.form && !/^$|[/+]json\s*(;|$)/i.test(mediaType);
    if (isOpaque && !content.json?.startsWith("{"))
      content.json = JSON.stringify({ [SENT_BODY]: sent.body.toString() });
    else if (!content.form && content.text === undefined && json.unreadable) return json;
    if (!content.form && route.body === undefined && !content.json?.startsWith("{")) return json;
  }

  const read = (fits: Expected["fits"]): string => argumentsOf(match, texts, content, fits);
  let hadChoice = false;
  const likeliest = read(() => {
    hadChoice = true;
    return true;
  });
  // Where the checks run long, the long values are taken to fit, and at worst all are. The engine checks them anyway.
  const briefly = (fits: Expected["fits"]): string | undefined => orUndefined(() => ifBrief(() => read(fits)));
  const valid =
    hadChoice &&
    (briefly(fitsIn(root)) ?? briefly((json, parts) => json.length > LONG_VALUE_CHARS || fitsIn(root)(json, parts)));
  return readJson(Buffer.from(valid || likeliest));
}

/** As JSON. Of two fields with one name the path's wins, and then the body's. */
function argumentsOf(match: RouteMatch, texts: TextField[], content: Content, fits: Expected["fits"]): string {
  const { contract, route, pathValues } = match;
  const root = contract.input_schema;
  const spellingAt = (...places: string[]): Expected => {
    const explode = route.explode?.filter((name) => places.includes(placeOf(route, name)));
    return { schemas: [root], root, fits, spelling: { styles: route.styles, explode } };
  };
  const expected = spellingAt("path");
  const inPath = pathSplits(route.path, pathValues).flatMap((values) =>
    objectReadings(
      Object.entries(values).flatMap(([name, text]) => pathPairs(name, text, expected)),
      expected,
    ),
  );
  const inBody = bodyReadings(match, content, spellingAt("body"));
  const wholes = combinations([inPath, inBody, objectReadings(texts, spellingAt("query"))]).map((objects) => {
    const members = objects.toReversed().map((json) => json.slice(1, -1).trim());
    return `{${members.filter(Boolean)}}`;
  });
  return validAmong(wholes, expected)[0] as string;
}

/** Each as an object of arguments. */
function bodyReadings({ route }: RouteMatch, { json, form, text }: Content, ofInput: Expected): string[] {
  if ((json ?? form ?? text) === undefined) return ["{}"];
  const { root } = ofInput;
  const { body } = route;
  const input = partsIn(ofInput);
  const expected = { ...ofInput, inForm: true };
  if (body !== undefined) Object.assign(expected, { schemas: schemasOfField(input, body), spelling: route });
  const values = [
    ...(text === undefined ? [] : [JSON.stringify(text)]),
    ...(form ? objectReadings(form, expected) : json === undefined ? [] : [json]),
  ];
  if (body !== undefined) return validAmong(values, expected).map((value) => `{${JSON.stringify(body)}:${value}}`);
  if (!fieldOf(root.dependentRequired, SENT_BODY)) return values;
  const fields = declaredFields(input).filter((name) => placeOf(route, name) === "body");
  const holdsField = (value?: Json): boolean => fields.some((name) => fieldOf(value, name) !== undefined);
  return values.map((value) => (holdsField(tryParse(value)) ? value : `{"${SENT_BODY}":${value}}`));
}

/** Holds JSON against parts of this schema, of which any one will do. Each part is compiled when it is first asked. */
const fitsIn = memoized((root: JsonObject): Expected["fits"] => {
  const base = "#/$defs/root";
  const { $schema } = root;
  const context = { ...($schema && { $schema }), $defs: { root: rebased(withoutField(root, "$id", "$schema"), base) } };
  const validators = new Map<Json, Validator>();
  const validatorFor = (part: Json): Validator =>
    validatorOf(part === root ? root : { ...context, allOf: [rebased(part, base)] });
  return (json, parts) =>
    parts.some((part) => cached(validators, part, validatorFor)(tryParse(json) ?? null).length === 0);
});
