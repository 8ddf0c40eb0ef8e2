import type { Problem } from "./failure.js";

export interface Reply {
  status: number;
  headers: Headers;
  text: string;
}

/** A tool as `GET /tools` lists it. */
export interface Contract {
  name: string;
  output_schema: object | null;
  faults: { code: number; retryable?: boolean }[];
}

/** The time-out covers the body too, which can stall after the headers have come. */
export async function send(url: string, init: RequestInit, timeoutMs: number): Promise<Reply | Problem> {
  const signal = AbortSignal.timeout(timeoutMs);
  try {
    const response = await fetch(url, { ...init, signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch {
    return { kind: signal.aborted ? "timeout" : "no_connection" };
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
