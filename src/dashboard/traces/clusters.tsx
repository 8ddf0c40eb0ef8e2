import type { VNode } from "preact";
import type { ClustersView } from "../../server/control/queries/clusters.js";
import { Pending, useView } from "../shell/live.js";
import { Copyable, Empty, Heading } from "../shell/parts.js";
import type { PageRoute } from "../shell/route.js";

export function Clusters({ query }: PageRoute): VNode {
  const { data, error } = useView<ClustersView>("clusters", query);
  if (!data) return <Pending error={error} />;
  return (
    <>
      <Heading title="Clusters" />
      <Empty title="Clusters are listed in a terminal">
        <Copyable text="toolquake clusters" />
      </Empty>
    </>
  );
}
