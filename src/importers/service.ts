import type { ErrorFormatSpec } from "../core/contract/error-format.js";
import type { ImportItem } from "./plan.js";

/** These services honour `Idempotency-Key` on every write, though their documents never declare it. */
const HONOUR_KEYS: unknown[] = ["stripe"];

/** The definition with the error format that was asked for, or else its own, and with what is known of such a service. */
export function inFormat(found: ImportItem, asked?: ErrorFormatSpec): ImportItem {
  if (!("draft" in found)) return found;
  const { draft } = found;
  const error_format = asked ?? draft.fields.error_format;
  const honoured = draft.fields.idempotency_key === false && HONOUR_KEYS.includes(error_format);
  const fields = { ...draft.fields, error_format, ...(honoured && { idempotency_key: true }) };
  return { ...found, draft: { ...draft, fields } };
}
