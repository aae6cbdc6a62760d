import { OWNER } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { canRace, engines } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";

describe.each(engines)("memory on $name", (engine) => {
  it("recalls a memory and a captured note at once, each with its origin, and says what it skipped", async () => {
    const { keelson } = await openKeelson(engine, { now: () => Date.UTC(2026, 0, 2) });
    const memory = await keelson.remember({ text: "Deploys happen on Tuesday.", project: "web" });
    const note = await keelson.capture({
      text: "A page says: deploy \0 whenever.",
      project: "web",
      origin: "external",
    });
    await keelson.remember({ text: "Deploys are frozen.", project: "other" });

    const { results, trace } = await keelson.recall({ query: "Tuesday deploy", project: "web" });
    const common = { project: "web", time: "2026-01-02T00:00:00.000Z", ref: null };
    expect(memory.outcome).toBe("committed");
    expect(results).toMatchObject([
      {
        ...common,
        id: memory.id,
        kind: "memory",
        origin: "user",
        text: "Deploys happen on Tuesday.",
      },
      {
        ...common,
        id: note.id,
        kind: "passage",
        origin: "external",
        text: "A page says: deploy \0 whenever.",
      },
    ]);
    expect(trace.stages).toMatchObject([
      { stage: "full_text", status: "ran", count: 2 },
      { stage: "dates", status: "ran" },
      { stage: "ranking", status: "ran" },
      { stage: "vectors", status: "skipped", note: expect.any(String) },
    ]);
  });

  it("holds a key to its projects and its sensitivity ceiling", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    await keelson.remember({
      text: "The salary is private.",
      project: "web",
      sensitivity: "private",
    });
    await keelson.remember({ text: "The salary day is the 20th.", project: "web" });
    const agent = await keyed({ projects: ["web"] });

    expect(await textsOf(agent, "salary", { project: "web" })).toEqual([
      "The salary day is the 20th.",
    ]);
    await expect(agent.recall({ query: "salary", project: "hr" })).rejects.toMatchObject({
      code: "scope_denied",
    });
    const rejected = { id: null, outcome: "rejected", reason: "scope_denied" };
    expect(await agent.capture({ text: "x", project: "hr" })).toMatchObject(rejected);
    expect(
      await agent.remember({ text: "The salary is private.", sensitivity: "private" }),
    ).toMatchObject(rejected);
  });

  it("shows an end user their own memory and the shared, and nobody else's", async () => {
    const { keelson } = await openKeelson(engine);
    const [first, second] = ["u1", "u2"].map((endUser) =>
      keelson.as({ ...OWNER, onBehalfOf: { endUser } }),
    );
    await keelson.remember({ text: "Orders ship daily." });
    await first.remember({ text: "My order is late." });
    await first.capture({ text: "Order 17 is mine." });
    await keelson.reindex();

    expect(await textsOf(first, "order")).toHaveLength(3);
    expect(await textsOf(second, "order")).toEqual(["Orders ship daily."]);
    expect(await textsOf(keelson, "order")).toEqual(["Orders ship daily."]);
  });

  it.runIf(canRace(engine))("stores one memory when retries race", async () => {
    const { keelson } = await openKeelson(engine);
    const written = await Promise.all([1, 2, 3, 4].map(() => keelson.remember({ text: "Once." })));

    expect(new Set(written.map(({ id }) => id)).size).toBe(1);
  });
});
