import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { FAULT_POINTS } from "@keelson/runs";
import { runNode, tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { canRace, engines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";
import { definition, fileWork, LINES } from "./file-work.js";

const doomed = fileURLToPath(new URL("doomed.js", import.meta.url));
const linesIn = (folder) =>
  existsSync(join(folder, "log"))
    ? readFileSync(join(folder, "log"), "utf8").trim().split("\n")
    : [];

/** Goes on with the only run, and answers as a person who looks in the file would. Returns how many outcomes were unknown. */
async function seeThrough(keelson, folder) {
  const [{ id }] = (await keelson.runsList()).runs;
  let unknown = 0;
  while ((await keelson.workflowResume({ id })).status === "waiting") {
    for (const { id, kind } of (await keelson.inbox()).items) {
      if (kind !== "outcome") await keelson.approve({ id });
      else {
        const { line } = JSON.parse((await keelson.held({ id })).arguments);
        await keelson.settle({ id, outcome: linesIn(folder).includes(line) ? "done" : "not-done" });
        unknown += 1;
      }
    }
  }
  const lines = linesIn(folder);
  expect([lines[0], ...lines.slice(1, 3).sort(), ...lines.slice(3)]).toEqual(LINES);
  expect(readFileSync(join(folder, "saved"), "utf8")).toBe("kept");
  expect((await keelson.runsShow({ id })).status).toBe("completed");
  expect([(await keelson.inbox()).items, (await keelson.verify()).ok]).toEqual([[], true]);
  return unknown;
}

const APPEND = "w.4.1:2";
const SAVE = "w.2";
/** Each point, the step to meet it at, and whether a person is then needed. */
const CASES = [
  ...FAULT_POINTS.map((point) => [
    point,
    point.startsWith("step.") ? APPEND : "",
    /committed|performed/.test(point),
  ]),
  ["step.committed", SAVE, false],
  ["step.performed", SAVE, false],
  ["step.performed", "w.7", false],
  ["step.performed", "w.cleanUp.1", true],
];

describe.each(engines)("a workflow with effects on files, on $name", (engine) => {
  it.runIf(canRace(engine)).each(CASES)(
    "repeats no finished step and loses none when killed at %s %s",
    async (point, key, needsPerson) => {
      const [database, folder] = [await engine.place(), tempFolder()];
      expect(await runNode([doomed, database, folder, point, key])).toMatchObject({
        signal: "SIGKILL",
        stderr: "",
      });

      // By then the dead process's lease has run out.
      const now = () => Date.now() + 60_000;
      const { keelson } = await openKeelson({ open: () => database }, { ...fileWork(folder), now });
      expect(await seeThrough(keelson, folder)).toBe(Number(needsPerson));
      await keelson.stores.jobs.runDue();
      expect(await keelson.stores.jobs.unfinished()).toEqual([]);
    },
  );

  it("comes to the same end though it is thrown out at every fault point that it meets", async () => {
    const folder = tempFolder();
    const met = new Set();
    function atFaultPoint(point, key) {
      // A call that a person has had made again is let through, or it would never end.
      if (!key?.includes(":a") && !met.has(`${point} ${key}`) && met.add(`${point} ${key}`))
        throw new Error("Thrown out.");
    }
    const { keelson } = await openKeelson(engine, { ...fileWork(folder), atFaultPoint });
    await keelson.workflowRun({ definition }).catch(() => {});
    const workflowResume = (input) =>
      keelson
        .workflowResume(input)
        .catch((error) =>
          /Thrown out/.test(error.message) ? workflowResume(input) : Promise.reject(error),
        );

    await seeThrough({ ...keelson, workflowResume }, folder);
    expect(new Set([...met].map((one) => one.split(" ")[0]))).toEqual(new Set(FAULT_POINTS));
  });
});
