import { coreFault } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { holdOf, openWorkshop } from "../support/workflows.ts";

describe.each(engines)("a workflow on $name", (engine) => {
  it("goes on after an outage that kept a call from being judged", async () => {
    const database = await engine.open();
    let isDown = false;
    // Only judging reads the allowances.
    const outage = {
      transformQuery({ node }) {
        if (isDown && JSON.stringify(node).includes("allowances"))
          throw coreFault("machine_busy", "Try again.");
        return node;
      },
      transformResult: async ({ result }) => result,
    };
    const open = () => ({ ...database, tables: () => database.tables().withPlugin(outage) });
    const { keelson, run, work, later, done } = await openWorkshop({ open });

    isDown = true;
    const started = await run([{ call: "pay", with: { text: "paid" } }], {}, { detach: true });
    expect((await work(started)).status).toBe("unfinished");

    isDown = false;
    later(3600);
    await keelson.approve({ id: holdOf(await work(started)) });
    expect([(await work(started)).status, done]).toEqual(["completed", ["paid"]]);
  });
});
