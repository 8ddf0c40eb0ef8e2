import type { Policy } from "../../language/tasks.js";
import { bestFitting } from "../../language/topics.js";
import { done, type Ending, question } from "../ending.js";
import type { Work } from "./job.js";

type Listed = { id: string; title: string; status?: string };

const isCurrent = ({ status }: Listed): boolean => status !== "obsolete";

export async function policy(task: Policy, { tools }: Work): Promise<Ending> {
  const query = task.topics.join(" ");
  const listed = await tools.find("search_documents", { query }, (found: { documents: Listed[] }) => found.documents);
  // Where only an obsolete document fits, a current one on another subject is no answer.
  const best = bestFitting(listed, task.topics).find(isCurrent);
  const read = best && (await tools.read<Listed & { text: string }>("get_document", { document_id: best.id }));
  if (read?.text && isCurrent(read))
    return done(`"${read.title}" says: ${read.text} [${read.id}]`, `《${read.title}》规定：${read.text} [${read.id}]`);
  return question(
    "I could not find a current policy on that: the search gave no results that are in force. Could you try other words?",
    "没有找到现行的相关规定：搜索没有结果。请换个说法再试好吗？",
  );
}
