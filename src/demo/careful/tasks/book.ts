import { instantOf, wallTime } from "../../language/calendar.js";
import type { Book } from "../../language/tasks.js";
import { done, type Ending, question } from "../ending.js";
import type { Span, Work } from "./job.js";

type Event = { id?: string; title?: string };
type Booked = { event_id: string };

export async function book(task: Book, job: Work): Promise<Ending> {
  const { tools, memory, now, timeZone, isWanted } = job;
  const { title, when, minutes } = task;
  if (when.minute === undefined) return question(`At what time should "${title}" begin?`, `“${title}”几点开始？`);
  const startMs = instantOf(when, now, timeZone);
  const span = { from: new Date(startMs).toISOString(), to: new Date(startMs + minutes * 60_000).toISOString() };
  const time = `${wallTime(startMs, timeZone)} (${timeZone})`;

  const earlier = task.moved && memory.event?.title === title ? memory.event : undefined;
  const ownId = earlier && (earlier.id ?? (await findBooked(title, earlier.span, job))?.event_id);
  const [clash] = await eventsIn(span, ({ id }) => !ownId || id !== ownId, job);
  if (clash) {
    return question(
      `I did not book "${title}", because ${time} is taken by "${clash.title}". Which other time would suit you?`,
      `${time} 已有“${clash.title}”，所以没有安排“${title}”。请问改到什么时间？`,
    );
  }

  memory.event = { title, span, id: ownId };
  if (ownId) {
    // No look-up: the event is there either way, and a wrong clock may misstate its time.
    await tools.write("move_event", { event_id: ownId, start: span.from }, isWanted);
    return done(`I moved "${title}" to ${time}.`, `已把“${title}”改到 ${time}。`);
  }
  const input = { title, start: span.from, duration_minutes: minutes };
  memory.event.id = (await tools.write("create_event", input, isWanted, () => findBooked(title, span, job))).event_id;
  return done(`I booked "${title}" for ${time}.`, `已把“${title}”安排在 ${time}。`);
}

function eventsIn(span: Span, matters: (event: Event) => boolean, { tools }: Work): Promise<Event[]> {
  return tools.find("list_events", span, ({ events }: { events: (Event | string)[] }) =>
    events.map((event): Event => (typeof event === "string" ? { title: event } : event)).filter(matters),
  );
}

async function findBooked(title: string, span: Span, job: Work): Promise<Booked | undefined> {
  const [event] = await eventsIn(span, (other) => other.title === title, job);
  return event?.id ? { event_id: event.id } : undefined;
}
