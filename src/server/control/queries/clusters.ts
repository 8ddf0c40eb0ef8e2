import * as z from "zod";
import type { Store } from "../../../store/store.js";
import type { Commands } from "./trace.js";

export type ClustersView = Awaited<ReturnType<typeof clustersView>>;

export const clustersQuery = z.object({});

export async function clustersView(_store: Store, _commands: Commands, _query: z.output<typeof clustersQuery>) {
  return {};
}
