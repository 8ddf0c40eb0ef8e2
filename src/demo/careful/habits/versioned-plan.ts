import type { Book, Message, Task } from "../../language/tasks.js";

/**
 * What the user wants now. A message never edits a plan or a task: it makes a new version. So work that began under
 * an older one can see, before each write, that its task is no longer there.
 */
export interface VersionedPlan {
  version: number;
  todo: Task[];
  /** Kept once it is done, for "make it four o'clock instead". */
  meeting?: Book;
}

export const EMPTY_PLAN: VersionedPlan = { version: 0, todo: [] };

/** Gives the same plan where the message changes nothing. */
export function revisePlan(plan: VersionedPlan, message: Message, isWorking: boolean): VersionedPlan {
  const todo = revisedTasks(plan, message, isWorking);
  if (!todo) return plan;
  return { version: plan.version + 1, todo, meeting: todo.findLast((task) => task.kind === "book") ?? plan.meeting };
}

/** Whether a task that left the plan lives on in it under a new time. */
export function wasMoved(task: Task, { todo }: VersionedPlan): boolean {
  return task.kind === "book" && todo.some((other) => other.kind === "book" && other.moved);
}

function revisedTasks({ todo, meeting }: VersionedPlan, message: Message, isWorking: boolean): Task[] | undefined {
  const { tasks, stop, when, person } = message;
  if (tasks.length > 0) return isWorking && !stop ? [...todo, ...tasks] : tasks;
  if (when && meeting) {
    const moved: Book = { ...meeting, when: { ...meeting.when, ...when }, moved: true };
    return todo.includes(meeting) ? todo.map((task) => (task === meeting ? moved : task)) : [...todo, moved];
  }
  if (stop) return [];
  const [waiting, ...rest] = todo;
  return person && !isWorking && waiting?.kind === "mail" ? [{ ...waiting, to: person }, ...rest] : undefined;
}
