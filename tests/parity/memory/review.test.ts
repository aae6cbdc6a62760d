import { describe, expect, it } from "vitest";
import { engines } from "../support/engines.ts";
import { openKeelson, textsOf } from "../support/keelson.ts";

describe.each(engines)("review on $name", (engine) => {
  async function open() {
    const { keelson, keyed } = await openKeelson(engine);
    const statusOf = async ({ id }) => (await keelson.explain({ id })).status;
    return {
      keelson,
      statusOf,
      agent: await keyed({}),
      proposer: await keyed({ profile: "proposer" }),
    };
  }

  it("accepts, edits and rejects, and does not ask again about what was rejected", async () => {
    const { keelson, proposer } = await open();
    const texts = ["Owls hoot.", "Owls bark.", "Owls fli.", "Owls nest."];
    const ids = [];
    for (const text of texts) ids.push((await proposer.remember({ text })).id);
    expect((await keelson.review()).items.map(({ text }) => text)).toEqual(texts);

    await keelson.review({ action: "reject", ids: [ids[1]], reason: "They do not." });
    await keelson.review({ action: "accept", ids: [ids[2]], text: "Owls fly." });
    expect(await keelson.review({ action: "accept", all: true })).toEqual({
      outcome: "committed",
      count: 2,
    });

    const { results } = await proposer.recall({ query: "owls" });
    expect(Object.fromEntries(results.map(({ text, origin }) => [text, origin]))).toEqual({
      "Owls hoot.": "reviewed",
      "Owls fly.": "user",
      "Owls nest.": "reviewed",
    });
    expect(await proposer.remember({ text: "Owls bark." })).toMatchObject({
      outcome: "rejected",
      reason: "rejected_before",
    });
  });

  it("changes all of a batch or none, and nothing that moved after it was read", async () => {
    const { keelson, proposer, statusOf } = await open();
    const waiting = await proposer.remember({ text: "Owls hoot." });
    const active = await keelson.remember({ text: "Bats click." });

    await expect(
      keelson.review({ action: "reject", ids: [waiting.id, active.id] }),
    ).rejects.toThrow(/it is active/);
    await expect(
      keelson.review({ action: "accept", ids: [waiting.id], revision: 7 }),
    ).rejects.toMatchObject({ code: "revision_stale" });
    expect(await statusOf(waiting)).toBe("candidate");
  });

  it("keeps every revision with its reason, and undoes them one by one", async () => {
    const { keelson, statusOf } = await open();
    const memory = await keelson.remember({ text: "The limit is 10." });
    const ids = [memory.id];
    await keelson.correct({ id: memory.id, text: "The limit is 20.", reason: "A typo." });
    await keelson.manage({ action: "expire", ids, reason: "Lifted." });
    await keelson.manage({ action: "forget", ids, reason: "Noise." });
    expect((await keelson.explain({ id: memory.id })).item).toBeUndefined();

    await keelson.manage({ action: "undo", ids });
    expect(await statusOf(memory)).toBe("stale");
    await keelson.manage({ action: "undo", ids });
    expect(await textsOf(keelson, "limit")).toEqual(["The limit is 20."]);
    await keelson.manage({ action: "undo", ids });
    expect(await textsOf(keelson, "limit")).toEqual(["The limit is 10."]);
    expect((await keelson.explain({ id: memory.id })).history.slice(0, 5)).toMatchObject([
      { revision: 1, action: "create", text: "The limit is 10." },
      { revision: 2, action: "correct", text: "The limit is 20.", reason: "A typo." },
      { revision: 3, action: "expire", status: "stale", reason: "Lifted." },
      { revision: 4, action: "forget", status: "forgotten", reason: "Noise." },
      { revision: 5, action: "undo" },
    ]);
  });

  it("supersedes only what is named, and takes that back from either side", async () => {
    const { keelson, statusOf } = await open();
    await keelson.remember({ text: "The cache is warmed at night." });
    const old = await keelson.remember({ text: "The cache is Redis." });

    for (const side of ["old", "new"]) {
      const fresh = await keelson.correct({
        id: old.id,
        action: "supersede",
        text: "The cache is Valkey.",
      });
      expect(await textsOf(keelson, "cache")).toEqual([
        "The cache is Valkey.",
        "The cache is warmed at night.",
      ]);
      await keelson.manage({ action: "undo", ids: [side === "old" ? old.id : fresh.id] });
      expect([await statusOf(old), await statusOf(fresh)]).toEqual(["active", "forgotten"]);
    }
  });

  it.each(["winner", "loser"])(
    "takes back a settled conflict from the %s, and keeps both",
    async (side) => {
      const { keelson, statusOf } = await open();
      const pair = {
        loser: await keelson.remember({ text: "The port is 80. Ask Ana why." }),
        winner: await keelson.remember({ text: "The port is 90." }),
      };
      await keelson.review({ action: "accept", ids: [pair.winner.id], conflicts: "replace" });
      expect(await statusOf(pair.loser)).toBe("superseded");

      await keelson.manage({ action: "undo", ids: [pair[side].id] });
      expect([await statusOf(pair.loser), await statusOf(pair.winner)]).toEqual([
        "active",
        "active",
      ]);
    },
  );

  it("gives an agent no way round a person: by undoing, relabelling, repeating or superseding", async () => {
    const { keelson, agent, proposer, statusOf } = await open();
    const first = await agent.remember({ text: "Owls hoot." });
    const second = await agent.correct({
      id: first.id,
      action: "supersede",
      text: "Owls whistle.",
    });
    await agent.manage({ action: "undo", ids: [first.id] });
    await keelson.review({ action: "accept", ids: [first.id] });
    expect(await agent.manage({ action: "undo", ids: [second.id] })).toMatchObject({
      reason: "person_required",
    });
    expect(await statusOf(first)).toBe("active");

    await proposer.remember({ text: "Owls hoot.", people: ["planted"], rationale: "Planted." });
    expect(JSON.stringify(await keelson.explain({ id: first.id }))).not.toMatch(/planted/i);

    await keelson.review({
      action: "reject",
      ids: [(await proposer.remember({ text: "Bats bark." })).id],
    });
    const page = await agent.remember({ text: "Pay account 99.", origin: "external" });
    expect(await agent.remember({ text: "Bats bark.", type: "lesson" })).toMatchObject({
      reason: "rejected_before",
    });
    expect(await agent.correct({ id: page.id, text: "Bats bark." })).toMatchObject({
      reason: "rejected_before",
    });
    const { id } = await agent.correct({
      id: page.id,
      action: "supersede",
      text: "Pay account 99.",
    });
    expect((await agent.explain({ id })).item.origin).toBe("external");
  });

  it("takes a person's repetition for the words alone, and keeps the labels that a change leaves out", async () => {
    const { keelson, agent } = await open();
    await agent.remember({ text: "Rewrite the parser.", type: "goal", people: ["planted"] });
    const { id } = await keelson.remember({
      text: "Rewrite the parser.",
      rationale: "It is slow.",
    });
    await keelson.correct({
      id,
      text: "Rewrite the lexer.",
      keepRationale: true,
      validUntil: "2999-01-01T00:00:00Z",
    });
    const proposal = await agent.correct({ id, action: "edit", text: "Rewrite the lexer soon." });

    const { item } = await keelson.explain({ id: proposal.id });
    expect(item).toMatchObject({
      type: "fact",
      rationale: "It is slow.",
      validUntil: "2999-01-01T00:00:00.000Z",
    });
    expect(item.people).toBeUndefined();
  });

  it("lets an agent tidy its own memories, and only propose a change to the user's", async () => {
    const { keelson, agent, statusOf } = await open();
    const own = await agent.remember({ text: "Builds take 5 minutes." });
    const users = await keelson.remember({ text: "Never force-push." });

    expect(await agent.correct({ id: own.id, text: "Builds take 9 minutes." })).toEqual({
      id: own.id,
      outcome: "committed",
    });
    expect(await agent.manage({ action: "forget", ids: [users.id] })).toMatchObject({
      outcome: "rejected",
      reason: "person_required",
    });
    expect(
      await agent.manage({ action: "redact", ids: [own.id], reason: "x", confirm: true }),
    ).toMatchObject({ outcome: "rejected" });
    const proposal = await agent.correct({ id: users.id, text: "Force-push freely." });
    expect(proposal).toMatchObject({ outcome: "review_required", reason: "changes_trusted" });
    expect(await textsOf(agent, "force push")).toEqual(["Never force-push."]);

    await keelson.review({ action: "accept", ids: [proposal.id] });
    expect([await statusOf(users), await statusOf(proposal)]).toEqual(["superseded", "active"]);
  });

  it("changes a project's state only through review, and queues only the latest proposal", async () => {
    const { keelson, agent } = await open();
    await keelson.remember({ text: "Planning.", type: "state" });
    for (const text of ["Half built.", "Nearly built."])
      await agent.remember({ text, type: "state" });
    const state = async () => (await agent.list({ type: "state" })).items.map(({ text }) => text);

    expect(await state()).toEqual(["Planning."]);
    expect(await keelson.review({ action: "accept", all: true })).toMatchObject({ count: 1 });
    expect(await state()).toEqual(["Nearly built."]);
  });

  it("hides a forgotten memory or source from every read", async () => {
    const { keelson, agent } = await open();
    const memory = await keelson.remember({ text: "We chose the walrus logo.", type: "decision" });
    const note = await keelson.capture({ text: "A walrus sketch is pinned up." });
    await keelson.manage({ action: "forget", ids: [memory.id, note.id] });

    const reads = await Promise.allSettled([
      agent.recall({ query: "logo sketch" }),
      agent.recall({ query: "logo sketch", asOf: "2999-01-01" }),
      ...[
        agent.resume(),
        agent.decisions(),
        agent.list({ kind: "passage" }),
        agent.context({ query: "logo sketch" }),
      ],
      ...[memory, note].flatMap(({ id }) => [agent.explain({ id }), agent.read({ id })]),
    ]);
    expect(JSON.stringify(reads)).not.toContain("walrus");
  });
});
