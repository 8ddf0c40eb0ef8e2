import { join } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "../support/cli.js";
import { serve } from "../support/serve.js";

const EXAMPLES = join(ROOT, "../shared/examples");

it.each([
  ["fault_config.yaml", ["service_unavailable", "error", "timeout", "html_error", "truncated_json", "text_error"]],
  ["bodies_only.yaml", ["html_error", "truncated_json", "text_error"]],
])("the example contracts are served unchanged under %s", async (profile, faults) => {
  const args = [
    "--contracts",
    join(EXAMPLES, "contracts"),
    "--profile",
    join(EXAMPLES, "fault-profiles", profile),
    "--time-scale",
    "0",
  ];
  const box = await serve({ args });
  for (let call = 0; call < 200; call++) {
    await box.call("examples", "book_room", { room: "青松厅", title: "季度复盘" });
    await box.call("examples", "find_rooms", { building: "北楼", seats: 4 });
  }
  const { calls } = await box.trace("examples");
  expect(calls.filter(({ invalid, sandbox_error }) => invalid || sandbox_error)).toEqual([]);
  expect(new Set(calls.flatMap((call) => call.faults.map(({ fault }) => fault)))).toEqual(new Set(faults));
});
