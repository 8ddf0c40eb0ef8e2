// The yardstick: reads the call and gives a reply of the same size, with no validation, faults or record.
import { serve } from "@hono/node-server";
import { Hono } from "hono";

const [port, reply] = process.argv.slice(2).map((text) => JSON.parse(text));
const app = new Hono().post("/tools/search", async (context) => {
  await context.req.json();
  return context.json(reply);
});
serve({ fetch: app.fetch, hostname: "127.0.0.1", port });
