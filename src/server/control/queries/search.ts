import type { Store } from "../../../store/store.js";
import { onlyOne } from "./views.js";

export async function searchView(store: Store, { id }: { id: string }) {
  return onlyOne((await store.searches.page({ start: id, limit: 2 })).searches, "search", id);
}
