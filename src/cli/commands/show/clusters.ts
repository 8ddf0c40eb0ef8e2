import { withStore } from "../../../app/lookup.js";
import { dbFlag } from "../../../app/sources.js";
import { clusterLines } from "../../../report/clusters.js";
import { clustersOf } from "../../../search/clusters.js";
import { type Io, print } from "../../output/print.js";

export function showClusters(io: Io, options: { db: string; limit: number; json?: boolean }): Promise<void> {
  const { db, limit } = options;
  return withStore(db, async (store) => {
    const clusters = await clustersOf(store.failureCandidates());
    const document = { causes: clusters.length, clusters: clusters.slice(0, limit) };
    print(io, options, document, (colors) => clusterLines(clusters, limit, dbFlag(store), colors));
  });
}
