import { UserError } from "../core/errors.js";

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
  CREATE INDEX replays ON traces (replay_of) WHERE replay_of IS NOT NULL;

  -- call-row.ts says how a call is spread over these columns. faults repeats what lists and filters need.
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
  -- All that filters read, in a twentieth of the room. By trace first, so that a commit writes only at its end.
  CREATE INDEX call_summaries ON calls (trace, tool, faults);

  CREATE TABLE bindings (
    credential TEXT PRIMARY KEY,
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE
  ) STRICT;
  CREATE INDEX bindings_by_trace ON bindings (trace);

  CREATE TABLE scenarios (
    digest TEXT PRIMARY KEY,
    scenario TEXT NOT NULL
  ) STRICT;

  CREATE TABLE runs (
    key INTEGER PRIMARY KEY,
    run_id TEXT NOT NULL UNIQUE,
    seed TEXT NOT NULL,
    started_at TEXT NOT NULL,
    agent TEXT NOT NULL,
    replay_flags TEXT
  ) STRICT;

  -- The ledger. trace_id is set once an attempt starts, and ending once it is over.
  CREATE TABLE attempts (
    key INTEGER PRIMARY KEY,
    attempt_id TEXT NOT NULL UNIQUE,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    planned TEXT NOT NULL,
    scenario_digest TEXT NOT NULL REFERENCES scenarios,
    trace_id TEXT UNIQUE,
    turns TEXT NOT NULL DEFAULT '[]',
    ending TEXT
  ) STRICT;
  CREATE INDEX attempts_by_run ON attempts (run);

  -- shard_id is the id of the run that it was on its own. After a merge, run is the whole run.
  CREATE TABLE shards (
    shard_id TEXT PRIMARY KEY,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    part INTEGER NOT NULL,
    plan TEXT NOT NULL
  ) STRICT;

  CREATE TABLE gradings (
    key INTEGER PRIMARY KEY,
    grading_id TEXT NOT NULL UNIQUE,
    run INTEGER NOT NULL REFERENCES runs ON DELETE CASCADE,
    graded_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX gradings_by_run ON gradings (run);

  -- scenario_digest names the expectations that this verdict went by.
  CREATE TABLE verdicts (
    attempt INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
    grading INTEGER NOT NULL REFERENCES gradings ON DELETE CASCADE,
    scenario_digest TEXT NOT NULL REFERENCES scenarios,
    status TEXT NOT NULL,
    verdict TEXT NOT NULL,
    UNIQUE (attempt, grading)
  ) STRICT;
  CREATE INDEX verdicts_by_grading ON verdicts (grading, status);
  CREATE INDEX verdict_summaries ON verdicts (attempt, grading, status);

  -- The scenarios that each filed issue is about.
  CREATE TABLE issue_ties (
    number INTEGER NOT NULL,
    repository TEXT NOT NULL,
    scenario TEXT NOT NULL,
    tie TEXT NOT NULL,
    PRIMARY KEY (number, repository, scenario)
  ) STRICT;

  -- A person's verdicts. check_id and expected name a check in every grading of the attempt.
  CREATE TABLE reviews (
    key INTEGER PRIMARY KEY,
    attempt INTEGER NOT NULL REFERENCES attempts ON DELETE CASCADE,
    check_id TEXT NOT NULL,
    expected TEXT NOT NULL,
    status TEXT NOT NULL,
    reason TEXT NOT NULL,
    reviewed_at TEXT NOT NULL
  ) STRICT;
  CREATE INDEX reviews_by_attempt ON reviews (attempt);
  `,
  // It only adds, so a store of format 1 can be read as it is. From here on a setup may be of revision 2.
  `
  ALTER TABLE traces ADD COLUMN closing TEXT;

  -- Large starting data. A setup or a scenario that has it holds its digest as initial_state.
  CREATE TABLE starting_states (
    digest TEXT PRIMARY KEY,
    state TEXT NOT NULL
  ) STRICT;
  `,
  `
  -- From here on a setup may be of revision 3, and a call may be to the agent's model.

  -- subject is a digest of what is searched, and used_at the time of its latest attempt.
  CREATE TABLE searches (
    key INTEGER PRIMARY KEY,
    search_id TEXT NOT NULL UNIQUE,
    subject TEXT NOT NULL,
    agent TEXT NOT NULL,
    seed TEXT NOT NULL,
    budget INTEGER NOT NULL,
    used_at TEXT NOT NULL
  ) STRICT;

  -- They are apart from the traces, since hundreds of failures provoked on purpose would drown the user's own.
  CREATE TABLE search_attempts (
    search INTEGER NOT NULL REFERENCES searches ON DELETE CASCADE,
    name TEXT NOT NULL,
    setup_digest TEXT NOT NULL REFERENCES setups,
    attempt TEXT NOT NULL,
    UNIQUE (search, name)
  ) STRICT;
  `,
  `
  -- Of a trace that was read from a log: which log that was, and its turns.
  ALTER TABLE traces ADD COLUMN logged TEXT;

  CREATE TABLE trace_keys (
    trace INTEGER NOT NULL REFERENCES traces ON DELETE CASCADE,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    UNIQUE (trace, name)
  ) STRICT;
  CREATE INDEX traces_by_key ON trace_keys (name, value, trace);
  `,
  `
  -- From here on starting_states also holds large lists of contracts, and a call may be stored before its answer.

  ALTER TABLE runs ADD COLUMN alive_at TEXT;
  ALTER TABLE searches ADD COLUMN progress TEXT;
  ALTER TABLE reviews ADD COLUMN scenario_digest TEXT;

  -- The traces that were opened on purpose, and not by a call.
  CREATE TABLE openings (
    trace INTEGER PRIMARY KEY REFERENCES traces ON DELETE CASCADE,
    hold_at_call INTEGER,
    released INTEGER NOT NULL
  ) STRICT;

  -- Where calls go that name no trace. A sandbox's replicas share its scope.
  CREATE TABLE default_traces (
    scope TEXT PRIMARY KEY,
    trace_id TEXT NOT NULL,
    since_ms INTEGER NOT NULL
  ) STRICT;
  `,
];

export function refuseNewer(path: string, format: number): void {
  if (format <= MIGRATIONS.length) return;
  const ours = `this toolquake reads up to format ${MIGRATIONS.length}`;
  throw new UserError(`${path}: this store has format ${format}, and ${ours}. Upgrade toolquake`);
}
