import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it, vi } from "vitest";
import { stringify } from "yaml";
import { toolquake } from "../support/cli.js";
import { serve } from "../support/serve.js";
import { SHOP, shopFiles } from "../support/shop.js";
import { changeStore } from "../support/store.js";

const CHARGE = { order_id: "A", cents: 1 };

describe("after kill -9 under load", () => {
  it("every answered call is in the store, and each trace goes on where it was", async () => {
    const args = ["--profile", "mine"];
    let box = await serve({ files: shopFiles([{ fault: "error", phase: "after", probability: 0.3 }]), args });
    await box.open({ trace_id: "bound", bind: "key" });
    const answered = Array.from({ length: 16 }, () => []);

    for (const total of [200, 400, 600]) {
      const running = box;
      await Promise.all(
        answered.map(async (replies, lane) => {
          for (;;) {
            const { status, text } = await running.call(`lane-${lane}`, "charge", CHARGE);
            if (!status) return;
            replies.push(text);
            if (answered.flat().length >= total) running.child.kill("SIGKILL");
          }
        }),
      );
      await running.done;
      box = await serve({ cwd: box.cwd, args });
    }

    for (const [lane, replies] of answered.entries()) {
      const { calls, state } = await box.trace(`lane-${lane}`);
      const unbroken = [];
      for (const _call of calls) unbroken.push((await box.call(`lane-${lane}~unbroken`, "charge", CHARGE)).text);
      const stored = calls.map(({ delivery }) => delivery.body);
      expect(stored).toEqual(unbroken);
      expect(state.charges).toHaveLength(calls.length);
      // In order, among them; each kill may have cut off one reply that was already recorded.
      expect(stored.reduce((found, body) => found + (body === replies[found]), 0)).toBe(replies.length);
      expect(stored.length - replies.length).toBeLessThanOrEqual(3);
    }
    expect((await box.call("", "renew", {}, { headers: { "x-api-key": "key" } })).headers["x-trace-id"]).toBe("bound");
  });
});

describe("a stored trace", () => {
  it("resumes on its own setup after the files have changed, and the log says so", async () => {
    const before = await serve({ files: shopFiles() });
    await before.call("old", "renew");
    await before.stop();
    writeFileSync(join(before.cwd, "contracts/shop.yaml"), stringify(SHOP.slice(0, 1)));
    const after = await serve({ cwd: before.cwd });
    expect([(await after.call("old", "renew")).status, (await after.call("old~2", "renew")).status]).toEqual([
      200, 404,
    ]);
    expect((await after.stop()).stderr).toContain("the files have changed since");
  });

  it("gives a marked refusal where a call cannot be written, touches no other trace, and then resumes", async () => {
    const box = await serve({ files: shopFiles() });
    await box.call("victim", "charge", CHARGE);
    changeStore(box.cwd, {
      sqlite:
        "CREATE TRIGGER refuse BEFORE INSERT ON calls WHEN NEW.trace = 1 BEGIN SELECT RAISE(ABORT, 'no room'); END",
      postgres: `DO $$ BEGIN EXECUTE format('ALTER TABLE calls ADD CONSTRAINT refuse CHECK (trace <> %s) NOT VALID', (SELECT key FROM traces)); END $$`,
    });
    const replies = await Promise.all(
      ["victim", "other", "victim", "other"].map((id) => box.call(id, "charge", CHARGE)),
    );
    expect(replies.map(({ status, headers }) => [status, headers["x-toolquake-error"]])).toEqual([
      [503, "store_failed"],
      [200, undefined],
      [503, "store_failed"],
      [200, undefined],
    ]);

    changeStore(box.cwd, { sqlite: "DROP TRIGGER refuse", postgres: "ALTER TABLE calls DROP CONSTRAINT refuse" });
    expect((await box.call("victim", "charge", CHARGE)).status).toBe(200);
    expect((await box.trace("victim")).state.charges).toHaveLength(2);
    expect((await box.control("/api/traces/victim/status")).json()).toMatchObject({ calls: 2, unrecorded_refusals: 2 });
    expect((await toolquake(["replay", "victim"], { cwd: box.cwd })).code).toBe(0);
  });
});

describe("SIGTERM", () => {
  it("ends the sandbox with hangs and long delays open", async () => {
    const box = await serve({
      files: shopFiles([
        { tool: "renew", fault: "hang" },
        { tool: "list_orders", fault: "latency", ms: 600_000 },
      ]),
      args: ["--profile", "mine"],
    });
    const waiting = ["renew", "list_orders"].map((tool) => box.call("held", tool));
    await vi.waitFor(async () => expect((await box.trace("held")).calls).toHaveLength(2), 20_000);
    expect((await box.stop()).code).toBe(0);
    for (const reply of await Promise.all(waiting)) expect(reply.reset).toBe(true);
  });
});
