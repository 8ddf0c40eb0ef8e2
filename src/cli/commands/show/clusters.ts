import { clustersIn } from "../../../app/clusters.js";
import { withStore } from "../../../app/lookup.js";
import { dbFlag } from "../../../app/sources.js";
import { clusterLines, feedbackLines } from "../../../report/clusters.js";
import { safe } from "../../../report/terminal.js";
import { type Io, print, warn } from "../../output/print.js";

export function showClusters(io: Io, options: { db: string; limit: number; json?: boolean }): Promise<void> {
  const { db, limit } = options;
  return withStore(db, async (store) => {
    const { feedback, skipped, ...found } = await clustersIn(store);
    const ranked = found.ranked.map(({ cluster }) => cluster);
    for (const id of skipped) warn(io, `Left out trace ${safe(id)}, which is too large to hold in memory.`);
    const document = { causes: ranked.length, clusters: ranked.slice(0, limit), feedback };
    print(io, options, document, (colors) => [
      ...clusterLines(ranked, limit, dbFlag(store), colors),
      ...feedbackLines(feedback, limit, colors),
    ]);
  });
}
