import { type FunctionComponent, render, type VNode } from "preact";
import { useEffect, useErrorBoundary, useState } from "preact/hooks";
import { Kept } from "../views/kept.js";
import { STYLE } from "../views/style.js";
import { Queue } from "./review/queue.js";
import { Compare } from "./runs/compare.js";
import { Runs } from "./runs/list.js";
import { Run } from "./runs/run.js";
import { Searches } from "./searches/list.js";
import { Search } from "./searches/search.js";
import { needsToken, news } from "./shell/api.js";
import { Bar, type Section } from "./shell/bar.js";
import { useVisit } from "./shell/history.js";
import { Paused, Problem } from "./shell/live.js";
import { link, type PageRoute } from "./shell/route.js";
import { DASHBOARD_STYLE } from "./shell/style.js";
import { Unlock } from "./shell/unlock.js";
import { Tools } from "./tools/tools.js";
import { Clusters } from "./traces/clusters.js";
import { Traces } from "./traces/list.js";
import { Replay } from "./traces/replay.js";
import { TRACES_STYLE } from "./traces/style.js";
import { Trace } from "./traces/trace.js";

const VIEWS = new Map<string, [Section, FunctionComponent<PageRoute>]>([
  ["traces", ["Traces", Traces]],
  ["trace", ["Traces", Trace]],
  ["replay", ["Traces", Replay]],
  ["clusters", ["Clusters", Clusters]],
  ["runs", ["Runs", Runs]],
  ["run", ["Runs", Run]],
  ["compare", ["Runs", Compare]],
  ["searches", ["Searches", Searches]],
  ["search", ["Searches", Search]],
  ["review", ["Review", Queue]],
  ["tools", ["Tools", Tools]],
]);

/** A record that cannot be drawn takes only its own view down. */
function View(route: PageRoute): VNode {
  const [error] = useErrorBoundary();
  const Shown = VIEWS.get(route.view)?.[1];
  if (error)
    return <Problem error={`This view could not be drawn: ${error}. toolquake show prints the same record.`} />;
  if (Shown) return <Shown {...route} />;
  return (
    <h1>
      There is no such view. <a href={link("traces")}>See the traces</a>
    </h1>
  );
}

function Dashboard(): VNode {
  const { entry, route, kept } = useVisit();
  const [locked, setLocked] = useState(needsToken);
  const [paused, setPaused] = useState(false);
  useEffect(() => news.addEventListener("locked", () => setLocked(true)), []);
  return (
    <Paused.Provider value={paused}>
      <Bar section={VIEWS.get(route.view)?.[0]} paused={paused} onPause={setPaused} />
      <main>
        {locked ? (
          <Unlock onUnlocked={() => setLocked(false)} />
        ) : (
          <Kept.Provider value={kept}>
            <View key={entry.page} {...route} />
          </Kept.Provider>
        )}
      </main>
    </Paused.Provider>
  );
}

// A sheet made by the script needs no leave for inline styles in the page's policy.
const sheet = new CSSStyleSheet();
sheet.replaceSync(STYLE + DASHBOARD_STYLE + TRACES_STYLE);
document.adoptedStyleSheets = [sheet];
render(<Dashboard />, document.body.appendChild(document.createElement("div")));
