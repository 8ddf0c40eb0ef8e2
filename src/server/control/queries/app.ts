import { randomUUID } from "node:crypto";
import { Hono } from "hono";
import * as z from "zod";
import { SandboxError, UserError } from "../../../core/errors.js";
import { choice } from "../../../core/fields.js";
import { storeFailed } from "../../../store/database.js";
import type { Store } from "../../../store/store.js";
import { checked, json, refusal } from "../requests.js";
import { labelsPart } from "./labels.js";
import { reviewView } from "./review.js";
import { comparisonView, runView } from "./run.js";
import { searchView } from "./search.js";
import type { Commands } from "./trace.js";
import { addTraceViews } from "./trace-views.js";
import { type AddView, cursor, id, page, statusOr, text } from "./views.js";

const RUNS_ON_A_PAGE = 25;
const MAX_AGENTS = 50;

/** The routes that only read the store. Ids travel in the query, since one such as `..` would not survive in a path. */
export function queryApp(store: Store, commandsOf: (store: Store) => Commands): Hono {
  const commands = commandsOf(store);
  const app = new Hono({ strict: false });
  const epoch = randomUUID();

  // An open view asks again every second, and mostly nothing has been written.
  app.use(async (context, next) => {
    // Nothing is written when a run or a search dies, so the tag counts those that are alive too.
    const tag = `"${epoch}-${await store.version()}-${await store.runQueries.countAlive()}"`;
    if (context.req.header("if-none-match") === tag) return context.body(null, 304);
    await next();
    context.header("cache-control", "no-store");
    context.header("x-content-type-options", "nosniff");
    if (context.res.ok) context.header("etag", tag);
  });

  const view: AddView = (name, shape, read) => {
    const schema = z.object(shape);
    app.get(`/api/dashboard/${name}`, async ({ req }) => {
      const query = checked(schema, req.query());
      return json(await store.snapshot((still) => read(still, query, commandsOf(still))));
    });
  };
  addTraceViews(view);
  view("runs", { agent: text, cursor }, async (store, query) => ({
    ...(await store.runQueries.page({ ...query, limit: RUNS_ON_A_PAGE })),
    agents: await store.runQueries.agents(MAX_AGENTS),
  }));
  view("run", { id, page, status: statusOr("RUNNING", "WAITING"), scenario: text, fault: text }, runView);
  view("comparison", { baseline: id, candidate: id }, comparisonView);
  view("searches", { cursor }, (store, query) => store.searches.page({ ...query, limit: RUNS_ON_A_PAGE }));
  view("search", { id }, searchView);
  view("review", { show: choice("queue", ["waiting", "reviewed"]).default("waiting"), cursor, also: text }, reviewView);

  app.get("/api/labels", async ({ req }) => {
    const { text: file, next, tooLarge } = await labelsPart(store, commands, req.query("from"));
    const more = { ...(next && { "x-next-from": next }), ...(tooLarge > 0 && { "x-too-large": String(tooLarge) }) };
    return new Response(file, { headers: { "content-type": "application/json", ...more } });
  });
  app.get("/api/export", async ({ req }) => {
    const query = checked(z.object({ id, format: z.string().default("json"), input: text }), req.query());
    // Never as a page: whatever the file holds, it must not run on this origin.
    const headers = { "content-type": "text/plain; charset=utf-8", "content-disposition": "attachment" };
    const exported = await commands.export(query).catch((error) => {
      throw error instanceof UserError ? new SandboxError("cannot_export", error.message, 422) : error;
    });
    return new Response(exported, { headers });
  });

  app.notFound(() => refusal(new SandboxError("unknown_route", "There is no such route on the control port.", 404)));
  app.onError((error) => refusal(error instanceof SandboxError ? error : storeFailed(error)));
  return app;
}
