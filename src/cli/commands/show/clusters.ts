import { clusterLines } from "../../../report/clusters.js";
import { colorsFor } from "../../../report/terminal.js";
import { clustersOf } from "../../../search/clusters.js";
import { withStore } from "../../../wiring/lookup.js";
import { dbFlag } from "../../../wiring/sources.js";
import { print } from "../../output/print.js";

export function showClusters(options: { db: string; limit: number; json?: boolean }): Promise<void> {
  const { db, limit } = options;
  return withStore(db, async (store) => {
    const clusters = await clustersOf(store.suspects());
    const document = { causes: clusters.length, clusters: clusters.slice(0, limit) };
    print(options, document, () => clusterLines(clusters, limit, dbFlag(store), colorsFor(process.stdout)));
  });
}
