import { useEffect, useState } from "preact/hooks";
import type { RunLine, RunPage } from "../../store/run-queries.js";
import { unfinishedAs } from "../../views/progress.js";
import { request } from "../shell/api.js";
import { useView } from "../shell/live.js";
import { short, timeOf } from "../shell/parts.js";
import { withQuery } from "../shell/route.js";
import { scenariosOf } from "./list.js";

function optionOf(run: RunLine): [id: string, label: string] {
  const { PASS, FAIL } = run.counts;
  const outcome = unfinishedAs(run) ?? `${PASS}/${PASS + FAIL} passed`;
  const what = `${run.replay ? "replay of " : ""}${scenariosOf(run)}`;
  return [run.run_id, [short(run.run_id), timeOf(run.started_at), what, outcome, run.agent].join(" · ")];
}

/** Every run as an option, the newest first. They come a page at a time, so a large store holds nothing else up. */
export function useRunChoices(): { options: [id: string, label: string][]; error?: string } {
  const [loaded, setLoaded] = useState<ReturnType<typeof useRunChoices>>({ options: [] });
  useEffect(() => {
    let wanted = true;
    const load = async (cursor?: number): Promise<void> => {
      const { runs, next_cursor }: RunPage = await (await request(withQuery("api/dashboard/runs", { cursor }))).json();
      setLoaded(({ options }) => ({ options: [...options, ...runs.map(optionOf)] }));
      if (wanted && next_cursor) await load(next_cursor);
    };
    load().catch(({ message }) => setLoaded(({ options }) => ({ options, error: message })));
    return () => {
      wanted = false;
    };
  }, []);
  // The newest may still be going, so they are kept up to date.
  const newest = useView<RunPage>("runs").data?.runs.map(optionOf) ?? [];
  const older = loaded.options.filter(([id]) => !newest.some(([known]) => known === id));
  return { ...loaded, options: [...newest, ...older] };
}
