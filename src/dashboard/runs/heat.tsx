import type { VNode } from "preact";
import type { HeatCell, RunView } from "../../server/control/queries/run.js";
import { percent } from "../../views/figures.js";
import { link } from "../shell/route.js";

const MAX_SCENARIOS = 100;

export const faultWords = (fault: string): string => (fault === "none" ? "no fault" : fault);

function Cell({ scenario, fault, attempts, passed, failed, runId }: HeatCell & { runId: string }): VNode {
  const [tone, sign, count, word] =
    failed > 0
      ? ["bad", "✕", failed, "failed"]
      : passed === attempts
        ? ["good", "✓", passed, "passed"]
        : ["doubt", "?", attempts - passed, "not judged"];
  const words = `${count}/${attempts} ${word}: ${scenario}, ${faultWords(fault)}`;
  return (
    <a
      class={tone}
      style={{ "--heat": `${12 + (26 * failed) / attempts}%` }}
      href={link("run", { id: runId, scenario, fault })}
      aria-label={words}
      title={words}
    >
      {sign} {count}/{attempts}
    </a>
  );
}

/** Scenario by fault. A cell counts the attempts in which that fault fired, and leads to them. */
export function Heat({ run, heat }: RunView): VNode {
  const faults = [...new Set(heat.map(({ fault }) => fault))].sort(
    (a, b) => Number(b === "none") - Number(a === "none") || a.localeCompare(b),
  );
  const cells = new Map(heat.map((cell) => [`${cell.fault} ${cell.scenario}`, cell]));
  const scenarios = run.scenarios.toSorted((a, b) => (a.pass_rate ?? 0.999) - (b.pass_rate ?? 0.999));
  return (
    <>
      <div class="card scrolls">
        <table class="heat" style={{ "--faults": faults.length + 3 }}>
          <thead>
            <tr>
              <th scope="col">Scenario</th>
              <th scope="col">Pass rate</th>
              {faults.map((fault) => (
                <th key={fault} scope="col">
                  {faultWords(fault).replaceAll("_", " ")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {scenarios.slice(0, MAX_SCENARIOS).map(({ scenario, pass_rate }) => (
              <tr key={scenario}>
                <th scope="row">
                  <a href={link("run", { id: run.run_id, scenario })}>{scenario}</a>
                </th>
                <td>{percent(pass_rate)}</td>
                {faults.map((fault) => {
                  const cell = cells.get(`${fault} ${scenario}`);
                  return <td key={fault}>{cell && <Cell {...cell} runId={run.run_id} />}</td>;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {scenarios.length > MAX_SCENARIOS && (
        <p class="muted">
          These are the {MAX_SCENARIOS} worst of {scenarios.length} scenarios.
        </p>
      )}
    </>
  );
}
