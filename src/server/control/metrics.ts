import { cached, Tally } from "../../core/collections.js";
import type { Call } from "../../core/trace.js";

/** Counters since the process began, as Prometheus text. */
export class Metrics {
  // By outcome, and then by tool. To spell out the labels for each call would cost more than counting it.
  private readonly calls = new Map<string, Tally>();
  private readonly faults = new Tally();
  private readonly warnings = new Tally();

  count({ tool, invalid, sandbox_error, faults, warnings }: Call): void {
    const outcome = invalid ? "invalid" : sandbox_error ? "sandbox_error" : faults.length > 0 ? "faulted" : "clean";
    // A name that the client made up is neither safe as a label nor bounded in number.
    cached(this.calls, outcome, () => new Tally()).add(invalid === "unknown_tool" || sandbox_error ? "" : tool);
    for (const { fault } of faults) this.faults.add(`fault="${fault}"`);
    for (const { code } of warnings) this.warnings.add(`code="${code}"`);
  }

  text(residentTraces: number): string {
    const family = (name: string, type: string, help: string, samples: Iterable<[string, number]>): string[] => [
      `# HELP toolquake_${name} ${help}`,
      `# TYPE toolquake_${name} ${type}`,
      ...[...samples].map(([labels, value]) => `toolquake_${name}${labels && `{${labels}}`} ${value}`),
    ];
    const calls = [...this.calls].flatMap(([outcome, tools]) =>
      [...tools.entries()].map(([tool, count]): [string, number] => [`tool="${tool}",outcome="${outcome}"`, count]),
    );
    return [
      ...family("calls_total", "counter", "Recorded calls.", calls),
      ...family("faults_total", "counter", "Injected faults.", this.faults.entries()),
      ...family("warnings_total", "counter", "Warnings about real services.", this.warnings.entries()),
      ...family("resident_traces", "gauge", "Traces in memory.", [["", residentTraces]]),
      "",
    ].join("\n");
  }
}
