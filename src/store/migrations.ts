/** A store's format is the number of steps that it has had. A released step never changes: add another. */
export const MIGRATIONS: string[] = [
  `
  CREATE TABLE setups (
    digest TEXT PRIMARY KEY,
    setup TEXT NOT NULL
  ) STRICT;

  CREATE TABLE traces (
    key INTEGER PRIMARY KEY,
    trace_id TEXT NOT NULL UNIQUE,
    seed TEXT NOT NULL,
    replay_of TEXT,
    started_at TEXT NOT NULL,
    time_scale REAL NOT NULL,
    closed INTEGER NOT NULL,
    setup_digest TEXT NOT NULL REFERENCES setups,
    pins TEXT
  ) STRICT;

  -- record and output are the whole call; the columns before them repeat what lists and filters need.
  CREATE TABLE calls (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    seq INTEGER NOT NULL,
    at_ms INTEGER NOT NULL,
    tool TEXT NOT NULL,
    faults TEXT,
    record TEXT NOT NULL,
    output TEXT,
    UNIQUE (trace, seq)
  ) STRICT;

  CREATE TABLE bindings (
    credential TEXT PRIMARY KEY,
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX bindings_by_trace ON bindings (trace);
  `,
];
