// Copies every table of an attached store, going by the schema alone, so that a new table needs no code here.
import { UserError } from "../core/errors.js";
import type { Database } from "./database.js";

interface Table {
  name: string;
  /** The INTEGER PRIMARY KEY, which means nothing outside its own store. */
  key?: string;
  /** All but the key, each with the table that it refers to. */
  columns: { name: string; parent: string | null }[];
}

/** Makes `temp.moved`, which tells what each key of the source is here, and `source`, for the time of the work. */
export function withSource(db: Database, path: string, work: () => void): void {
  db.run("ATTACH ? AS source", path);
  try {
    db.transaction(() => {
      db.exec("CREATE TEMP TABLE moved (name TEXT, old INTEGER, new INTEGER, PRIMARY KEY (name, old))");
      work();
      db.exec("DROP TABLE temp.moved");
    });
  } finally {
    db.exec("DETACH source");
  }
}

/** A row that is here already, or is listed in `moved`, is left out. So copying twice changes nothing. */
export function copyTables(db: Database, sourcePath: string): void {
  const tables = parentsFirst(tablesOf(db));
  const keyed = new Set(tables.filter(({ key }) => key).map(({ name }) => name));
  for (const { name, key, columns } of tables) {
    const names = columns.map((column) => `"${column.name}"`);
    const values = columns.map(({ name: column, parent }) =>
      parent && keyed.has(parent)
        ? `(SELECT new FROM moved WHERE name = '${parent}' AND old = theirs."${column}")`
        : `theirs."${column}"`,
    );
    const twin = `FROM main."${name}" AS ours WHERE ${names.map((column, index) => `ours.${column} IS ${values[index]}`).join(" AND ")}`;
    const unmoved = key ? `theirs."${key}" NOT IN (SELECT old FROM moved WHERE name = '${name}')` : "true";
    const rows = `FROM source."${name}" AS theirs WHERE ${unmoved}`;
    db.exec(`INSERT OR IGNORE INTO main."${name}" (${names})
             SELECT ${values} ${rows} AND NOT EXISTS (SELECT 1 ${twin}) ${key ? `ORDER BY "${key}"` : ""}`);
    if (!key || !tables.some((table) => table.columns.some(({ parent }) => parent === name))) continue;

    db.exec(`INSERT INTO moved SELECT '${name}', "${key}", (SELECT ours."${key}" ${twin}) ${rows}`);
    const clash = db.get<{ id: string }>(
      `SELECT ${names[0]} AS id FROM source."${name}" WHERE "${key}" IN (SELECT old FROM moved WHERE name = ? AND new IS NULL)`,
      name,
    );
    if (clash)
      throw new UserError(
        `${sourcePath}: ${db.path} has another "${clash.id}" among its ${name}. Merge into a new store, with --db`,
      );
  }
}

/** The source's, which may be of an older format. A later one only adds to them. */
function tablesOf(db: Database): Table[] {
  const sql = "SELECT name FROM source.sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*'";
  return db.column<string>(sql).map((name) => {
    const columns = db.all<{ name: string; type: string; pk: number; parent: string | null }>(
      `SELECT name, type, pk, (SELECT "table" FROM pragma_foreign_key_list(?, 'source') WHERE "from" = name) AS parent
       FROM pragma_table_info(?, 'source')`,
      name,
      name,
    );
    const [first, second] = columns.filter(({ pk }) => pk > 0);
    const key = first?.type === "INTEGER" && !first.parent && !second ? first.name : undefined;
    return { name, key, columns: columns.filter((column) => column.name !== key) };
  });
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
