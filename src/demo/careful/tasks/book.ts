import { instantOf, wallTime } from "../../language/calendar.js";
import type { Book } from "../../language/tasks.js";
import { done, type Outcome, question } from "../outcome.js";
import type { Job } from "./job.js";

type Event = { id?: string; title?: string };
type Booked = { event_id: string };

export async function book(task: Book, { tools, memory, now, timeZone, isWanted }: Job): Promise<Outcome> {
  const { title, when, minutes } = task;
  if (when.minute === undefined) return question(task, `At what time should "${title}" begin?`, `“${title}”几点开始？`);
  const startMs = instantOf(when, now, timeZone);
  const [start, end] = [startMs, startMs + minutes * 60_000].map((ms) => new Date(ms).toISOString());
  const time = `${wallTime(startMs, timeZone)} (${timeZone})`;
  const eventsThen = (matters: (event: Event) => boolean): Promise<Event[]> =>
    tools.find("list_events", { from: start, to: end }, ({ events }: { events: (Event | string)[] }) =>
      events.map((event): Event => (typeof event === "string" ? { title: event } : event)).filter(matters),
    );

  const ownId = task.moved && memory.event?.title === title ? memory.event.id : undefined;
  const [clash] = await eventsThen(({ id }) => !ownId || id !== ownId);
  if (clash) {
    return question(
      task,
      `I did not book "${title}", because ${time} is taken by "${clash.title}". Which other time would suit you?`,
      `${time} 已有“${clash.title}”，所以没有安排“${title}”。请问改到什么时间？`,
    );
  }

  const lookUp = async (): Promise<Booked | undefined> => {
    const [event] = await eventsThen((other) => other.title === title);
    return event?.id ? { event_id: event.id } : undefined;
  };
  // No look-up for a move: the event is there either way, and a wrong clock may misstate its time.
  const { event_id } = ownId
    ? await tools.write<Booked>("move_event", { event_id: ownId, start }, isWanted)
    : await tools.write("create_event", { title, start, duration_minutes: minutes }, isWanted, lookUp);
  memory.event = { title, id: event_id };
  return ownId
    ? done(task, `I moved "${title}" to ${time}.`, `已把“${title}”改到 ${time}。`)
    : done(task, `I booked "${title}" for ${time}.`, `已把“${title}”安排在 ${time}。`);
}
