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

const TICK_MS = 50;

/** The time-out covers the body too, which can stall after the headers have come. */
export async function send(url: string, init: RequestInit, timeoutMs: number): Promise<Reply | Problem> {
  const controller = new AbortController();
  const { signal } = controller;
  // In ticks, so that time in which this process was itself stalled is not blamed on the tool.
  let waitedMs = 0;
  const ticker = setInterval(() => {
    waitedMs += TICK_MS;
    if (waitedMs >= timeoutMs) controller.abort();
  }, TICK_MS);
  try {
    const response = await fetch(url, { ...init, signal });
    return { status: response.status, headers: response.headers, text: await response.text() };
  } catch {
    return { kind: signal.aborted ? "timeout" : "no_connection" };
  } finally {
    clearInterval(ticker);
  }
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
