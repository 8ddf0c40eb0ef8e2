import type { VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { HeatCell, RunView } from "../../server/control/queries/run.js";
import { counted, percent } from "../../views/figures.js";
import { Button } from "../shell/parts.js";
import { link } from "../shell/route.js";

const MAX_SCENARIOS = 100;

export const faultWords = (fault: string): string => (fault === "none" ? "no fault" : fault);

/** With no scenario, it is of them all. */
type CellProps = Omit<HeatCell, "scenario"> & { scenario?: string; runId: string };

function Cell({ scenario, fault, attempts, passed, failed, runId }: CellProps): VNode {
  const [tone, sign, count, word] =
    failed > 0
      ? ["bad", "✕", failed, "failed"]
      : passed === attempts
        ? ["good", "✓", passed, "passed"]
        : ["doubt", "?", attempts - passed, "not judged"];
  const words = `${count}/${attempts} ${word}: ${scenario ?? "all scenarios"}, ${faultWords(fault)}`;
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

/** No fault first, then the most harmful, so that the columns which do not fit matter least. */
function totalsOf(heat: HeatCell[]): Omit<HeatCell, "scenario">[] {
  const totals = [...new Set(heat.map(({ fault }) => fault))].map((fault) => {
    const own = heat.filter((cell) => cell.fault === fault);
    const sum = (name: "attempts" | "passed" | "failed"): number => own.reduce((all, cell) => all + cell[name], 0);
    return { fault, attempts: sum("attempts"), passed: sum("passed"), failed: sum("failed") };
  });
  return totals.sort(
    (a, b) =>
      Number(b.fault === "none") - Number(a.fault === "none") || b.failed - a.failed || a.fault.localeCompare(b.fault),
  );
}

/** A table too wide for the page. It says how many faults are out of sight, on either side. */
function Scrolling({ children }: { children: VNode }): VNode {
  const box = useRef<HTMLDivElement>(null);
  const [before, setBefore] = useState(0);
  const [after, setAfter] = useState(0);
  const measure = (): void => {
    const [names, , ...faults] = [...(box.current?.querySelectorAll("thead th") ?? [])].map((cell) =>
      cell.getBoundingClientRect(),
    );
    const edge = box.current?.getBoundingClientRect().right ?? 0;
    setBefore(faults.filter(({ left }) => left < (names?.right ?? 0) - 1).length);
    setAfter(faults.filter(({ right }) => right > edge + 1).length);
  };
  useLayoutEffect(() => {
    measure();
    addEventListener("resize", measure);
    return () => removeEventListener("resize", measure);
  });
  const turn = (way: number) => () => box.current?.scrollBy((way * box.current.clientWidth) / 2, 0);
  return (
    <>
      {before + after > 0 && (
        <p class="out-of-sight">
          {before > 0 && <Button onClick={turn(-1)}>‹ {counted(before, "more fault")}</Button>}
          {after > 0 && (
            <Button class="onward" onClick={turn(1)}>
              {counted(after, "more fault")} ›
            </Button>
          )}
        </p>
      )}
      <div class="card scrolls" ref={box} onScroll={measure}>
        {children}
      </div>
    </>
  );
}

/** Scenario by fault. A cell counts the attempts in which that fault fired, and leads to them. */
export function Heat({ run, heat }: RunView): VNode {
  const totals = totalsOf(heat);
  const cells = new Map(heat.map((cell) => [`${cell.fault} ${cell.scenario}`, cell]));
  const scenarios = run.scenarios.toSorted((a, b) => (a.pass_rate ?? 0.999) - (b.pass_rate ?? 0.999));
  return (
    <>
      <Scrolling>
        <table class="heat" style={{ "--faults": totals.length + 3 }}>
          <thead>
            <tr>
              <th scope="col">Scenario</th>
              <th scope="col">Pass rate</th>
              {totals.map(({ fault }) => (
                <th key={fault} scope="col">
                  {faultWords(fault).replaceAll("_", " ")}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {scenarios.length > 1 && (
              <tr class="totals">
                <th scope="row">All scenarios</th>
                <td>{percent(run.pass_rate)}</td>
                {totals.map((total) => (
                  <td key={total.fault}>
                    <Cell {...total} runId={run.run_id} />
                  </td>
                ))}
              </tr>
            )}
            {scenarios.slice(0, MAX_SCENARIOS).map(({ scenario, pass_rate }) => (
              <tr key={scenario}>
                <th scope="row">
                  <a href={link("run", { id: run.run_id, scenario })}>{scenario}</a>
                </th>
                <td>{percent(pass_rate)}</td>
                {totals.map(({ fault }) => {
                  const cell = cells.get(`${fault} ${scenario}`);
                  return <td key={fault}>{cell && <Cell {...cell} runId={run.run_id} />}</td>;
                })}
              </tr>
            ))}
          </tbody>
        </table>
      </Scrolling>
      {scenarios.length > MAX_SCENARIOS && (
        <p class="muted">
          These are the {MAX_SCENARIOS} worst of {scenarios.length} scenarios.
        </p>
      )}
    </>
  );
}
