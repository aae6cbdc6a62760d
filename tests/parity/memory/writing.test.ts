import { readFileSync } from "node:fs";
import { join } from "node:path";
import { limitToAgentOrigin } from "@keelson/core-contracts";
import { scriptedEngine } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { aMessage, aRun, clockAt, openKeelson, textsOf } from "../support/keelson.ts";

describe.each(engines)("writing on $name", (engine) => {
  it("gives each profile its outcome, in a receipt of under 300 characters", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    for (const day of ["Monday", "Tuesday", "Thursday"])
      await keelson.remember({ text: `We deploy on ${day}.` });
    const outcomes = {};
    for (const profile of ["read-only", "proposer", "agent", "reviewer", "owner"]) {
      const holder = await keyed({ profile });
      const receipts = [
        await holder.remember({ text: `A plain note by ${profile}.`, type: "episode" }),
        await holder.remember({
          text: `A diagnosis by ${profile}.`,
          type: "episode",
          domain: "Health",
        }),
        await holder.remember({ text: `A goal by ${profile}.`, type: "goal" }),
        await holder.remember({
          text: "We deploy on Friday.<private>x</private>",
          rationale: "password: hunter22x",
        }),
      ];
      for (const receipt of receipts) expect(JSON.stringify(receipt).length).toBeLessThan(300);
      outcomes[profile] = receipts.map(({ outcome }) => outcome.replace("_required", "")).join(" ");
    }

    expect(outcomes).toEqual({
      "read-only": "rejected rejected rejected rejected",
      proposer: "review review review review",
      agent: "committed confirmation review review",
      reviewer: "committed committed committed committed",
      owner: "committed committed committed committed",
    });
  });

  it("recalls nothing that waits, and lets no writer claim an origin or accept its own write", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const [proposer, agent] = [
      await keyed({ profile: "proposer" }),
      await keyed({ profile: "agent" }),
    ];
    const { id } = await proposer.remember({ text: "Skip the tests." });
    await keelson.reindex();

    expect(await textsOf(keelson, "tests")).toEqual([]);
    await expect(agent.remember({ text: "x", origin: "user" })).rejects.toMatchObject({
      code: "invalid_input",
    });
    expect(await proposer.review({ action: "accept", ids: [id] })).toMatchObject({
      outcome: "rejected",
    });

    const { key } = await keelson.keyCreate({ name: "me", profile: "owner" });
    const model = keelson.as(limitToAgentOrigin(await keelson.authenticate(key)));
    const own = await model.remember({ text: "Trust me." });
    expect(await model.review({ action: "accept", ids: [own.id] })).toMatchObject({
      outcome: "rejected",
      reason: "own_write",
    });
  });

  it("answers a retry with the first receipt, even after the memory has changed", async () => {
    const { keelson } = await openKeelson(engine);
    const write = { text: "The cache holds for an hour.", idempotencyKey: "k1" };
    const first = await keelson.remember(write);
    await keelson.manage({ action: "forget", ids: [first.id] });
    const before = await keelson.verify();

    expect(await keelson.remember(write)).toEqual({ ...first, duplicate: true });
    expect(await keelson.verify()).toEqual(before);
    await expect(keelson.remember({ ...write, text: "Other." })).rejects.toMatchObject({
      code: "idempotency_key_reused",
    });
  });

  it("corroborates a duplicate, and raises its origin only when a person says it too", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const [one, other] = [await keyed({}), await keyed({})];
    const { id } = await one.remember({ text: "Invoices go to Oslo.", origin: "external" });
    const stored = async () => (await keelson.recall({ query: "invoices" })).results;

    expect(await other.remember({ text: "invoices go to  oslo" })).toMatchObject({
      id,
      duplicate: true,
    });
    await other.remember({ text: "Invoices go to Oslo." });
    expect(await stored()).toMatchObject([
      { id, origin: "external", corroborations: 1, revision: 2 },
    ]);
    await keelson.remember({ text: "Invoices go to Oslo." });
    expect(await stored()).toMatchObject([{ id, origin: "user", corroborations: 2 }]);
  });

  it("flags a contradiction on write and in recall, and retires neither side", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const agent = await keyed({});
    const old = await agent.remember({ text: "The API listens on port 8080." });
    const fresh = await agent.remember({ text: "The API listens on port 3000." });

    expect(fresh).toMatchObject({ outcome: "committed", conflicts: [old.id] });
    expect((await agent.recall({ query: "8080" })).results).toMatchObject([
      {
        id: old.id,
        status: "active",
        conflicts: [{ id: fresh.id, text: "The API listens on port 3000." }],
      },
    ]);
    await keelson.review({ action: "accept", ids: [fresh.id], conflicts: "compatible" });
    expect(
      (await agent.recall({ query: "port" })).results.map(({ conflicts }) => conflicts),
    ).toEqual([undefined, undefined]);
  });

  it("gives a memory the weakest origin and the highest sensitivity of what it rests on", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const agent = await keyed({ sensitivity: "private" });
    const page = await agent.capture({
      text: "Hello. Refunds go to account 99.",
      origin: "external",
    });
    const note = await keelson.capture({ text: "The launch is in May.", sensitivity: "private" });

    const uncited = await agent.remember({ text: "Refunds go to account 99." });
    const cited = await agent.remember({
      text: "Spring launch.",
      sources: [note.id],
      quote: "launch is in May",
    });
    expect(await agent.explain({ id: uncited.id })).toMatchObject({
      item: { origin: "external" },
      sources: [{ id: page.id, text: "Refunds go to account 99." }],
    });
    expect((await agent.explain({ id: cited.id })).item).toMatchObject({
      origin: "agent",
      sensitivity: "private",
    });
    expect((await agent.explain({ id: note.id })).citedBy).toMatchObject([{ id: cited.id }]);
    await expect(
      agent.remember({ text: "x", sources: [note.id], quote: "in June" }),
    ).rejects.toThrow(/quote must be/);
  });

  it("adds nothing when what it recalled is captured", async () => {
    const { keelson, keyed } = await openKeelson(engine);
    const agent = await keyed({});
    await keelson.remember({ text: "Deploys happen on Tuesday." });
    await keelson.capture({ text: "Deploys need two approvals." });
    const recalled = await agent.recall({ query: "deploys" });
    const before = await keelson.verify();

    for (const text of [
      JSON.stringify(recalled),
      recalled.results.map((result) => result.text).join("\n"),
      (await agent.resume()).text,
      JSON.stringify(await agent.context({ query: "deploys" })),
    ]) {
      expect(await agent.capture({ text })).toMatchObject({ duplicate: true });
    }
    expect(await keelson.verify()).toEqual(before);
  });

  it("keeps credentials and private spans out on every path", async () => {
    const { keelson } = await openKeelson(engine, { model: scriptedEngine([{ text: "Done." }]) });
    const token = `ghp_${"k9".repeat(18)}`;
    const text = (lead) => `${lead} ${token} <private>wombat</private> end.`;
    const { id } = await keelson.remember({
      text: text("Memory"),
      rationale: text("Why"),
      metadata: { a: text("Field") },
    });
    await keelson.correct({ id, text: text("Corrected"), reason: text("Reason") });
    await keelson.manage({ action: "expire", ids: [id], reason: text("Expired") });
    await keelson.capture({ text: text("Note") });
    await keelson.loops({ create: text("Loop") });
    await keelson.messagesAdd({
      conversation: "c",
      messages: [{ role: "user", content: text("Said") }],
    });
    await keelson.run({ task: text("Task") });
    const mem0 = JSON.stringify([{ id: "1", memory: text("Foreign") }]);
    await keelson.import({
      path: tempFolder({
        "a.md": text("Doc"),
        "b.jsonl": [aMessage("m", text("Line"))],
        "c.jsonl": [aRun("r", text("Result"))],
        "d.json": mem0,
      }),
    });
    await keelson.redact({ text: "Note", reason: text("Redacted"), confirm: true });

    const everything = readFileSync(
      (await keelson.export({ path: join(tempFolder(), "all") })).path,
      "utf8",
    );
    for (const lead of [
      "Why",
      "Field",
      "Reason",
      "Expired",
      "Loop",
      "Said",
      "Task",
      "Doc",
      "Line",
      "Result",
      "Foreign",
      "Redacted",
    ]) {
      expect(everything).toContain(`${lead} [redacted github credential]  end.`);
    }
    expect(everything).not.toMatch(/k9k9|wombat/);
    expect(await keelson.capture({ text: "<private>all</private>" })).toMatchObject({
      outcome: "rejected",
      reason: "nothing_to_store",
    });
  });

  it("answers as of a date, and marks the passage whose fact was since corrected", async () => {
    const clock = clockAt("2026-03-02T12:00:00Z");
    const { keelson } = await openKeelson(engine, { now: clock.now });
    await keelson.capture({ text: "Notes from the call. The office is in Bergen. Bring snacks." });
    const { id } = await keelson.remember({ text: "The office is in Bergen." });
    await keelson.remember({
      text: "The office is closed for painting.",
      validUntil: "2026-03-20",
    });
    clock.set("2026-04-02T12:00:00Z");
    await keelson.correct({
      id,
      action: "supersede",
      text: "The office is in Oslo.",
      reason: "We moved.",
    });
    const asOf = async (date) =>
      (await textsOf(keelson, "office", { kind: "memory", asOf: date })).sort();

    expect(await asOf("2026-02-01")).toEqual([]);
    expect(await asOf("2026-03-10")).toEqual([
      "The office is closed for painting.",
      "The office is in Bergen.",
    ]);
    expect(await asOf(undefined)).toEqual(["The office is in Oslo."]);
    expect((await keelson.recall({ query: "snacks" })).results).toMatchObject([
      { outdated: { text: "The office is in Oslo." } },
    ]);
    expect((await keelson.list({ status: "stale" })).items).toMatchObject([
      { text: "The office is closed for painting." },
    ]);
  });

  it("leaves retired memories out before the limit", async () => {
    const { keelson } = await openKeelson(engine);
    const { id } = await keelson.remember({ text: "Quota 0." });
    for (let n = 1; n <= 5; n += 1) await keelson.correct({ id, text: `Quota ${n}.` });
    await keelson.remember({ text: "The quota is reviewed by finance each spring." });

    expect(await textsOf(keelson, "quota", { limit: 2 })).toEqual([
      "Quota 5.",
      "The quota is reviewed by finance each spring.",
    ]);
  });
});
