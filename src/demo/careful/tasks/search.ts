import type { Search } from "../../language/tasks.js";
import { done, question, type ToolOutcome } from "../outcome.js";
import type { Work } from "./job.js";

type Page = { title: string; url: string; snippet: string };

export async function search(task: Search, { tools }: Work): Promise<ToolOutcome> {
  const { query } = task;
  const [page] = await tools.find(
    "web_search",
    { query, max_results: 3 },
    (found: { results: Page[] }) => found.results,
  );
  if (page) return done(task, `${page.snippet} (${page.url})`, `${page.snippet}（${page.url}）`);
  return question(
    task,
    `I could not find "${query}": the search gave no results, twice. Could you try other words?`,
    `搜索“${query}”两次都没有结果。请换个说法再试好吗？`,
  );
}
