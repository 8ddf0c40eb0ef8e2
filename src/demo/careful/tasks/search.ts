import type { Search } from "../../language/tasks.js";
import { done, type Ending, question } from "../ending.js";
import type { Work } from "./job.js";

type Page = { title: string; url: string; snippet: string };

export async function search({ query }: Search, { tools }: Work): Promise<Ending> {
  const input = { query, max_results: 3 };
  const [page] = await tools.find("web_search", input, (found: { results: Page[] }) => found.results);
  if (page) return done(`${page.snippet} (${page.url})`, `${page.snippet}（${page.url}）`);
  return question(
    `I could not find "${query}": the search gave no results, twice. Could you try other words?`,
    `搜索“${query}”两次都没有结果。请换个说法再试好吗？`,
  );
}
