import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { FULL_GRANT } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, aRun, openKeelson, textsOf } from "../support/keelson.ts";

describe.each(engines)("import on $name", (engine) => {
  it("keeps a transcript's messages apart by project and id, and changes nothing the second time", async () => {
    const { keelson } = await openKeelson(engine);
    const path = tempFolder({
      "chat.jsonl": [
        aMessage("m1", "Thanks for the kayak!", { name: "First" }),
        aMessage("m2", "Thanks for the kayak!", {
          role: "assistant",
          time: "2020-01-01T02:00:00+02:00",
        }),
        aMessage("m1", "Another kayak.", { project: "other" }),
      ],
    });

    expect(await keelson.import({ path, project: "p" })).toMatchObject({
      imported: { messages: 3 },
      projects: ["other", "p"],
    });
    const before = await keelson.verify();
    expect(await keelson.import({ path, project: "p" })).toEqual({
      imported: {},
      unchanged: { messages: 3 },
      removed: {},
      skipped: {},
      projects: ["other", "p"],
    });
    expect(await keelson.verify()).toEqual(before);
    expect((await keelson.recall({ query: "first kayak", project: "p" })).results).toMatchObject([
      { ref: "m1", kind: "message", role: "user", speaker: "First", origin: "external" },
      {
        ref: "m2",
        role: "assistant",
        time: "2020-01-01T00:00:00.000Z",
        text: "Thanks for the kayak!",
      },
    ]);
  });

  it("imports a folder by passage, and replaces the passages of a file that changed", async () => {
    const { keelson } = await openKeelson(engine);
    const path = join(
      tempFolder({
        "notes/ops/guide.md": "# Guide\n\nWelcome.\n\n## Backups\n\nThey run nightly.\n",
        "notes/todo.TXT": "Water the ferns.",
        "notes/empty.md": "\n",
        "notes/photo.png": Buffer.from([0x89, 0xff]),
        "notes/.git/secret.md": "Backups are fake.",
      }),
      "notes",
    );

    expect(await keelson.import({ path })).toMatchObject({
      imported: { documents: 2 },
      skipped: { empty: 1, "not a known format": 1, "hidden or node_modules": 1 },
    });
    expect((await keelson.recall({ query: "backups" })).results).toMatchObject([
      {
        ref: "notes/ops/guide.md",
        line: 5,
        origin: "external",
        text: "## Backups\n\nThey run nightly.",
      },
    ]);

    writeFileSync(join(path, "ops/guide.md"), "## Backups\n\nThey run hourly.");
    expect(await keelson.import({ path })).toMatchObject({
      imported: { documents: 1 },
      unchanged: { documents: 1 },
    });
    expect(await textsOf(keelson, "backups nightly")).toEqual(["## Backups\n\nThey run hourly."]);
    await keelson.reindex();
    expect(await textsOf(keelson, "backups nightly")).toEqual(["## Backups\n\nThey run hourly."]);
  });

  it("reads a recorded run into the journal as it would have happened", async () => {
    const { keelson } = await openKeelson(engine);
    const path = tempFolder({ "runs.jsonl": [aRun("r1", "Rain.")] });

    expect((await keelson.import({ path })).imported).toEqual({ runs: 1 });
    expect((await keelson.import({ path })).unchanged).toEqual({ runs: 1 });
    const [{ id, ref }] = (await keelson.runsList()).runs;
    expect(ref).toBe("r1");
    expect(await keelson.runsShow({ id })).toMatchObject({
      task: "What is the weather?",
      answer: "Take a coat.",
      calls: [
        { tool: "weather", arguments: '{"city":"Oslo"}', outcome: "done", result: "Rain." },
        { tool: "weather", arguments: '{"city":"Bergen"}', outcome: "not_run" },
      ],
    });
    const { journal, database } = keelson.stores;
    const { items } = await journal.query(database, FULL_GRANT, { correlationId: id });
    expect(items.at(-1).payload).toEqual({
      status: "completed",
      reportedSuccess: true,
      isVouchedFor: true,
    });
    expect(new Set(items.map(({ origin }) => origin))).toEqual(new Set(["external"]));
  });

  it.each([
    [
      "a bad line",
      aMessage("last", "x", { time: "yesterday" }),
      /z\.jsonl:601: time must be an ISO time/,
    ],
    [
      "a reused id",
      aMessage("m0", "Different."),
      /z\.jsonl:601: message m0 is stored already, with different content/,
    ],
  ])("writes nothing when the last file ends in %s", async (_, last, message) => {
    const { keelson } = await openKeelson(engine);
    const good = Array.from({ length: 600 }, (_, n) => aMessage(`m${n}`, "Fine."));
    const path = tempFolder({ "a.md": "Fine.", "z.jsonl": [...good, last] });

    await expect(keelson.import({ path })).rejects.toThrow(message);
    expect((await keelson.verify()).checked).toEqual({ events: 0, artifacts: 0 });
    expect(await textsOf(keelson, "fine")).toEqual([]);
  });

  it("refuses a line for a project that the caller's key does not reach", async () => {
    const { keyed } = await openKeelson(engine);
    const path = tempFolder({ "chat.jsonl": [aMessage("m1", "x", { project: "hr" })] });

    await expect((await keyed({ projects: ["default"] })).import({ path })).rejects.toMatchObject({
      code: "scope_denied",
    });
  });
});
