// Copies every table of a store's file, going by its schema alone, so that a new table needs no code here.
import { cached } from "../core/collections.js";
import { UserError } from "../core/errors.js";
import type { Database, Parameter } from "./database.js";
import type { Sqlite } from "./sqlite.js";

interface Table {
  name: string;
  /** It has the column `key`, which means nothing outside its own store. */
  keyed: boolean;
  /** A constraint keeps a row from being added twice. */
  unique: boolean;
  /** All but that, each with the table that it refers to. */
  columns: { name: string; parent: string | null }[];
}

/** By table: what each key of the source is in the target. */
export type NewKeys = Map<string, Map<number, number>>;

const ROWS_AT_A_TIME = 50;
const CHARS_AT_A_TIME = 2 ** 20;

/** A row that is here already, or has a new key, is left out. So copying twice changes nothing. */
export async function copyTables(source: Sqlite, target: Database, newKeys: NewKeys): Promise<void> {
  const tables = parentsFirst(await tablesOf(source));
  for (const { name, keyed } of tables) if (keyed) cached(newKeys, name, () => new Map());
  for (const table of tables) {
    const { name, keyed, unique, columns } = table;
    const names = columns.map((column) => `"${column.name}"`);
    const insert = (rows: number): string =>
      `INSERT INTO "${name}" (${names}) VALUES ${Array(rows).fill(`(${names.map(() => "?")})`)} ON CONFLICT DO NOTHING`;
    const rows = rowsOf(source, table, newKeys);
    if (unique && !keyed) {
      for (const batch of batchesOf(rows)) await target.run(insert(batch.length), ...batch.flat());
      continue;
    }
    const found = keyed ? "key" : "1";
    for (const { key, values } of rows) {
      const same = names.map((column, index) => `${column} ${values[index] === null ? "IS NULL" : "= ?"}`);
      const twin = `SELECT ${found} FROM "${name}" WHERE ${same.join(" AND ")}`;
      const here =
        (await target.value<number>(twin, ...values.filter((value) => value !== null))) ??
        (await target.value<number>(`${insert(1)} RETURNING ${found}`, ...values));
      if (here === undefined)
        throw new UserError(
          `${source.path}: ${target.path} has another "${values[0]}" among its ${name}. Merge into a new store, with --db`,
        );
      newKeys.get(name)?.set(key, here);
    }
  }
}

type Row = { key: number; values: Parameter[] };

function* rowsOf(source: Sqlite, { name, columns }: Table, newKeys: NewKeys): Generator<Row> {
  for (const row of source.each<Record<string, Parameter> & { key: number }>(
    `SELECT * FROM "${name}" ORDER BY rowid`,
  )) {
    if (newKeys.get(name)?.has(row.key)) continue;
    const values = columns.map(({ name: column, parent }) => {
      const [value = null, keys] = [row[column], newKeys.get(parent ?? "")];
      return keys ? (keys.get(value as number) ?? null) : value;
    });
    yield { key: row.key, values };
  }
}

function* batchesOf(rows: Iterable<Row>): Generator<Parameter[][]> {
  let [batch, chars]: [Parameter[][], number] = [[], 0];
  for (const { values } of rows) {
    batch.push(values);
    for (const value of values) chars += String(value).length;
    if (batch.length < ROWS_AT_A_TIME && chars < CHARS_AT_A_TIME) continue;
    yield batch;
    [batch, chars] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The source may be of an older format. A later one only adds to its tables. */
async function tablesOf(source: Sqlite): Promise<Table[]> {
  const names = "SELECT name FROM sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
  const columnsOf = `SELECT name, pk, (SELECT "table" FROM pragma_foreign_key_list(?) WHERE "from" = name) AS parent
                     FROM pragma_table_info(?)`;
  const uniqueIndexOf = `SELECT 1 FROM pragma_index_list(?) WHERE "unique"`;
  const tables = (await source.column<string>(names)).map(async (name) => {
    const all = await source.all<Table["columns"][number] & { pk: number }>(columnsOf, name, name);
    const columns = all.filter((column) => column.name !== "key");
    const unique = all.some(({ pk }) => pk) || (await source.get(uniqueIndexOf, name)) !== undefined;
    return { name, keyed: columns.length < all.length, unique, columns };
  });
  return Promise.all(tables);
}

function parentsFirst(tables: Table[]): Table[] {
  const ordered = new Set<Table>();
  const add = (table: Table): void => {
    for (const other of tables)
      if (other !== table && table.columns.some(({ parent }) => parent === other.name)) add(other);
    ordered.add(table);
  };
  tables.forEach(add);
  return [...ordered];
}
