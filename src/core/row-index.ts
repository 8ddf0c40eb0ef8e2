// Finds the rows of a large list or mapping of the state by a field, without a scan. All traces share the index of what
// they start with, and each adds only the rows that it has written.
import { cached } from "./collections.js";
import { asText, fieldOf, isObject, type Json, type JsonObject } from "./json.js";

type Rows = Json[] | JsonObject;
/** A row's key in a mapping. In a list it is the position that the row would have if none had been removed. */
type Slot = number | string;
/** A field's value as text. There is none for a row that is no mapping. */
type Text = string | undefined;
type Column = Map<Text, Slot | Set<Slot>>;

/** Fewer are as quick to scan. */
export const FEWEST_ROWS = 32;
/** Null for rows that a state edits, whose index is made when they are first searched. */
const indexes = new WeakMap<Rows, RowIndex | null>();

function textOf(row: Json | undefined, field: string): Text {
  return isObject(row) ? asText(fieldOf(row, field)) : undefined;
}

function enter(column: Column, text: Text, slot: Slot): void {
  const known = column.get(text) ?? slot;
  if (typeof known === "object") known.add(slot);
  else column.set(text, known === slot ? slot : new Set([known, slot]));
}

function slotsIn(column: Column, text: Text): Iterable<Slot> {
  const found = column.get(text) ?? [];
  return typeof found === "object" ? found : [found];
}

/** The first of 0 to `count` for which `isBefore` is false. */
function boundary(count: number, isBefore: (at: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (isBefore(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Its columns are made on first use, and may name rows that have changed since, so each find is looked at again. */
class RowIndex {
  private ownColumns?: Map<string, Column>;

  constructor(
    private readonly rows: Rows,
    private readonly start: { rows: Rows; columns: Map<string, Column> },
    private readonly written = new Set<Slot>(),
    /** In ascending order. */
    private readonly removed: number[] = [],
  ) {}

  copyFor(rows: Rows): RowIndex {
    return new RowIndex(rows, this.start, new Set(this.written), [...this.removed]);
  }

  /** No fewer than `find` gives. */
  count(field: string, text: Text): number {
    const sizeOf = (found?: Slot | Set<Slot>): number =>
      typeof found === "object" ? found.size : Number(found !== undefined);
    return sizeOf(this.startColumn(field).get(text)) + sizeOf(this.ownColumn(field).get(text));
  }

  find(field: string, text: Text): Slot[] {
    const slots = new Set([...slotsIn(this.startColumn(field), text), ...slotsIn(this.ownColumn(field), text)]);
    const places: Slot[] = [];
    for (const slot of slots) {
      const place = this.placeOf(slot);
      const row = this.rowAt(place);
      if (row !== undefined && textOf(row, field) === text) places.push(place);
    }
    return places;
  }

  /** False where a row was put between two that were always neighbours, for which there is no slot. */
  follow(op: "insert" | "update" | "delete", place: Slot): boolean {
    const { rows, removed } = this;
    let slot = place;
    if (Array.isArray(rows)) {
      const position = Number(place);
      if (position > rows.length - (op === "delete" ? 0 : 1)) return false;
      slot = op === "insert" ? this.slotAt(position - 1) + 1 : this.slotAt(position);
      const rank = this.removedBefore(slot);
      if (op === "delete") removed.splice(rank, 0, slot);
      else if (op === "insert" && removed[rank] === slot) removed.splice(rank, 1);
      else if (op === "insert" && position < rows.length - 1) return false;
    }
    if (op === "delete") return true;
    this.written.add(slot);
    for (const [field, column] of this.ownColumns ?? []) enter(column, textOf(this.rowAt(place), field), slot);
    return true;
  }

  private startColumn(field: string): Column {
    const { rows, columns } = this.start;
    return cached(columns, field, () => {
      const column: Column = new Map();
      for (const [slot, row] of Array.isArray(rows) ? rows.entries() : Object.entries(rows))
        enter(column, textOf(row, field), slot);
      return column;
    });
  }

  private ownColumn(field: string): Column {
    this.ownColumns ??= new Map();
    return cached(this.ownColumns, field, () => {
      const column: Column = new Map();
      for (const slot of this.written) enter(column, textOf(this.rowAt(this.placeOf(slot)), field), slot);
      return column;
    });
  }

  private rowAt(place: Slot): Json | undefined {
    return Array.isArray(this.rows) ? this.rows[place as number] : fieldOf(this.rows, place as string);
  }

  private placeOf(slot: Slot): Slot {
    if (typeof slot === "string") return slot;
    const rank = this.removedBefore(slot);
    return this.removed[rank] === slot ? -1 : slot - rank;
  }

  private slotAt(position: number): number {
    return position + boundary(this.removed.length, (at) => (this.removed[at] as number) - at <= position);
  }

  private removedBefore(slot: number): number {
    return boundary(this.removed.length, (at) => (this.removed[at] as number) < slot);
  }
}

function isLarge(rows: Rows): boolean {
  return (Array.isArray(rows) ? rows : Object.keys(rows)).length >= FEWEST_ROWS;
}

function indexOf(rows: Rows): RowIndex | null | undefined {
  if (indexes.get(rows) === null)
    indexes.set(rows, new RowIndex(rows, { rows: Array.isArray(rows) ? [...rows] : { ...rows }, columns: new Map() }));
  return indexes.get(rows);
}

/** For rows that never change. */
export function indexRows(rows: Json): void {
  if (typeof rows === "object" && rows !== null && !indexes.has(rows) && isLarge(rows))
    indexes.set(rows, new RowIndex(rows, { rows, columns: new Map() }));
}

export function followCopy(original: Json | undefined, copy: Rows): void {
  const index = Array.isArray(original) === Array.isArray(copy) && indexes.get(original as Rows);
  if (index) indexes.set(copy, index.copyFor(copy));
}

/** Must be told of each row that has been put in, changed or taken out. */
export function followChange(rows: Rows, op: "insert" | "update" | "delete", place: Slot): void {
  const index = indexes.get(rows);
  if (index?.follow(op, Array.isArray(rows) ? place : String(place))) return;
  if (index || (index === undefined && isLarge(rows))) indexes.set(rows, null);
}

/** In order, the rows whose field is this as text, or with no text those that are no mappings. Nothing if there is no index. */
export function positionsWhere(rows: Json[], field: string, text: Text): number[] | undefined {
  return (indexOf(rows)?.find(field, text) as number[] | undefined)?.sort((a, b) => a - b);
}

/** The same for a mapping that has an index, in no order. */
export function keysWhere(rows: JsonObject, field: string, text: string): string[] {
  return (indexOf(rows)?.find(field, text) ?? []) as string[];
}

/** Of the plain fields that a row must have, one that few rows do have, with its text. Nothing if there is no index. */
export function rarestField(rows: Rows, wanted: Json | undefined): [field: string, text: string] | undefined {
  const index = indexOf(rows);
  if (!index || !isObject(wanted)) return undefined;
  let rarest: [string, string] | undefined;
  let fewest = Infinity;
  for (const [field, value] of Object.entries(wanted)) {
    const count = typeof value === "object" ? Infinity : index.count(field, asText(value));
    if (count < fewest) [rarest, fewest] = [[field, asText(value)], count];
    if (fewest < FEWEST_ROWS) break;
  }
  return rarest;
}
