import { Document, isScalar, visit } from "yaml";

const MAX_FLOW_CHARS = 80;

/** YAML for a person to edit, which loads again as the same value. */
export function readableYaml(value: object, restyle?: (document: Document) => void): string {
  // Words such as `no` and `on` are quoted, so that YAML 1.1 tools read the same values.
  const document = new Document(value, { aliasDuplicateObjects: false, compat: "yaml-1.1" });
  visit(document, {
    Seq(_, list) {
      const short = list.items.every(isScalar) && list.items.join(", ").length <= MAX_FLOW_CHARS;
      list.flow = short && !list.items.join().includes("\n");
    },
    Scalar(_, scalar) {
      // Written as digits alone, it would be refused at load as an id that has lost some.
      if (Number.isInteger(scalar.value) && !Number.isSafeInteger(scalar.value)) scalar.minFractionDigits = 1;
      if (typeof scalar.value !== "string") return;
      // Plain and block text cannot hold these as they are, and `<<` would be read as a merge.
      if (/[^\P{Cc}\n]|^\s|[ \u2028\u2029\ufeff]\n|^<<$/u.test(scalar.value)) scalar.type = "QUOTE_DOUBLE";
    },
  });
  restyle?.(document);
  return document.toString({ lineWidth: 120, flowCollectionPadding: false, doubleQuotedAsJSON: true });
}
