// What other processes can see of a search. These shapes are stored, so they only ever gain optional fields.

/** A finding in the words of the terminal's report. */
export interface FindingNote {
  check_id: string;
  status: string;
  reason: string;
  scenario?: string;
  /** One phrase for each disturbance. */
  under: string[];
  counts: string;
  /** These two come only with the search's end. */
  trace_id?: string | null;
  scenario_file?: string | null;
}

export interface Remark {
  title: string;
  lines: string[];
}

export interface SearchReport {
  command: "explore" | "shrink";
  /** The scenarios, or the trace's id. */
  about: string;
  started_at: string;
  /** One that says `running` and has no heartbeat has died. */
  state: "running" | "finished" | "stopped" | "failed" | "dry run";
  /** What it is busy with. */
  stage: string;
  attempts: number;
  findings: FindingNote[];
  /** What else its end had to say. */
  remarks: Remark[];
}
