import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aRun, openKeelson } from "../support/keelson.ts";

it.each(engines)(
  "names a recording's run to whoever gives its own id and may read it, on $name",
  async (engine) => {
    const { keelson, keyed } = await openKeelson(engine);
    const path = join(tempFolder(), "runs.jsonl");
    writeFileSync(path, JSON.stringify(aRun("task-7", "Rain.")));
    await keelson.import({ path, project: "weather" });
    const [{ id }] = (await keelson.runsList({ project: "weather" })).runs;
    const report = { id: "task-7", outcome: "failure" };
    const [agent, stranger] = [
      await keyed({ profile: "agent" }),
      await keyed({ name: "other", profile: "reviewer", projects: ["other"] }),
    ];

    await expect(keelson.runsReport(report)).rejects.toThrow(`${id}, in project weather`);
    await expect(keelson.runsShow({ id: "task-7" })).rejects.toThrow(id);
    await expect(agent.runsReport(report)).rejects.toThrow("You have no run with the id task-7.");
    await expect(stranger.runsReport(report)).rejects.toThrow("No run has the id task-7.");
  },
);
