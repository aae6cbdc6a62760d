import { defineEvent, FULL_GRANT, pause } from "@keelson/core-contracts";
import { deriveEventId, sealDraft } from "@keelson/event-store";
import { describe, expect, it } from "vitest";
import { canRace, contractEngines } from "../support/engines.ts";
import { anEvent, Counted, collect, Noted, openStores } from "../support/stores.ts";

describe.each(contractEngines)("appending on $name", (engine) => {
  it("numbers each stream from 1, and reads back exactly what it acknowledged", async () => {
    const { add, journal, database } = await openStores(engine, { now: () => 500 });
    const awkward = { z: "NUL \0, half a pair \ud83d, 日本語", a: [1.5, null, { b: true }] };
    const [first, other, second] = await add(
      anEvent(awkward, { time: -100 }),
      anEvent("other", { stream: "t" }),
      anEvent(null),
    );

    expect([first.version, other.version, second.version]).toEqual([1, 1, 2]);
    expect(first).toMatchObject({ payload: awkward, time: -100, recordedAt: 500 });
    expect(await collect(journal.readStream(database, FULL_GRANT, "s"))).toEqual([first, second]);
  });

  it("checks drafts without writing, and finds the conflicts that appending would", async () => {
    const { add, journal, database } = await openStores(engine);
    const [stored] = await add(anEvent("old", { identity: "x" }));
    const check = (...pairs) =>
      journal.check(
        database,
        pairs.map(([identity, text]) => anEvent(text, { identity })),
      );

    expect(await check(["x", "old"], ["y", "new"], ["y", "new"])).toEqual(
      new Map([[stored.id, stored]]),
    );
    await expect(check(["x", "other"])).rejects.toMatchObject({ code: "event_conflict" });
    await expect(check(["y", "one"], ["y", "two"])).rejects.toMatchObject({
      code: "event_conflict",
    });
    expect(await collect(journal.readStream(database, FULL_GRANT, "s"))).toEqual([stored]);
  });

  it("stores a sealed draft as it was sealed, unless it has been given another payload", async () => {
    const { add, journal, database } = await openStores(engine);
    const [kept, changed] = [anEvent("kept"), anEvent("before")].map(sealDraft);
    const [first] = await add(kept, { ...changed, payload: "after" });

    expect(first.digest).toBe(kept.sealed.content.digest);
    expect(await collect(journal.readStream(database, FULL_GRANT, "s"))).toMatchObject([
      { payload: "kept" },
      { payload: "after" },
    ]);
  });

  it("gives equal payloads different addresses, each of which finds its event", async () => {
    const { add, query } = await openStores(engine);
    const [first, second] = await add(anEvent("same"), anEvent("same"));

    expect(first.digest).not.toBe(second.digest);
    expect((await query({ digest: second.digest })).items).toEqual([second]);
  });

  it("treats a repeat as a duplicate, whatever the order of its keys", async () => {
    const { append, payloads } = await openStores(engine);
    const [first] = await append([anEvent({ a: 1, b: 2 }, { identity: "x" })]);
    const repeats = await append([
      anEvent({ b: 2, a: 1 }, { identity: "x", actor: "another" }),
      anEvent("new", { identity: "y" }),
      anEvent("new", { identity: "y" }),
      anEvent("elsewhere", { identity: "x", project: "q", stream: "t" }),
    ]);

    expect(repeats.map(({ outcome }) => outcome)).toEqual([
      "duplicate",
      "appended",
      "duplicate",
      "appended",
    ]);
    expect(repeats[0].event).toEqual(first.event);
    expect(await payloads()).toHaveLength(3);
  });

  it.each([
    ["content", anEvent({ n: 2 }, { identity: "x" })],
    ["type", anEvent({ n: 1 }, { identity: "x" }, Counted)],
    ["stream", anEvent({ n: 1 }, { identity: "x", stream: "t" })],
    ["time", anEvent({ n: 1 }, { identity: "x", time: 1 })],
    ["origin", anEvent({ n: 1 }, { identity: "x", origin: "external" })],
    ["sensitivity", anEvent({ n: 1 }, { identity: "x", sensitivity: "secret" })],
  ])("treats a repeat with different %s as a conflict", async (field, changed) => {
    const { add } = await openStores(engine);
    await add(anEvent({ n: 1 }, { identity: "x" }));

    await expect(add(changed)).rejects.toMatchObject({
      code: "event_conflict",
      message: expect.stringContaining(field),
    });
  });

  it.each([
    ["invalid_input", anEvent({ n: "one" }, {}, Counted)],
    ["invalid_input", anEvent(1, { stream: "free text" })],
    ["cause_not_found", anEvent(1, { causeId: "evt_missing" })],
    ["stream_in_other_project", anEvent(1, { project: "q" })],
    ["event_type_undeclared", anEvent(1, {}, defineEvent({ ...Noted, type: "test.stray" }))],
    ["artifact_not_found", anEvent(1, { artifacts: [{ id: "a", version: "1.0.0", digest: "d" }] })],
    ["input_too_large", anEvent("x".repeat(17 * 1024 * 1024))],
  ])(
    "writes none of a batch that fails with %s, even if the transaction goes on",
    async (code, bad) => {
      const { database, journal, add, payloads } = await openStores(engine);
      await add(anEvent("before"));
      await database.transaction(async (tx) => {
        await expect(journal.append(tx, [anEvent("good"), bad])).rejects.toMatchObject({ code });
      });

      expect(await payloads()).toEqual(["before"]);
      expect((await journal.part.verify(database)).problems).toEqual([]);
    },
  );

  it("appends only at the expected version, but takes a retry of the same batch", async () => {
    const { append, payloads } = await openStores(engine);
    const isNew = { expectedVersions: { s: 0 } };
    await append([anEvent(1, { identity: "one" })], isNew);

    expect(await append([anEvent(1, { identity: "one" })], isNew)).toMatchObject([
      { outcome: "duplicate" },
    ]);
    await expect(append([anEvent("late")], isNew)).rejects.toMatchObject({
      code: "stream_version_mismatch",
    });
    await append([anEvent(2)], { expectedVersions: { s: 1 } });
    expect(await payloads()).toEqual([1, 2]);
  });

  it("carries a correlation from cause to effect, within a batch and across batches", async () => {
    const { add } = await openStores(engine);
    const [root, child] = await add(
      anEvent("root", { identity: "root" }),
      anEvent("child", { causeId: deriveEventId("p", "root"), stream: "t" }),
    );
    const [grandchild] = await add(anEvent("grandchild", { causeId: child.id }));

    expect([root, child, grandchild].map((event) => event.correlationId)).toEqual([
      root.id,
      root.id,
      root.id,
    ]);
    await expect(
      add(anEvent(1, { project: "q", stream: "u", causeId: root.id })),
    ).rejects.toMatchObject({
      code: "cause_not_found",
    });
  });

  describe.runIf(canRace(engine))("in a race", () => {
    const outcomesOf = async (attempts) =>
      (await Promise.allSettled(attempts)).map((r) => r.value?.[0].outcome ?? r.reason.code).sort();

    it("lets exactly one writer append at a version", async () => {
      const { append } = await openStores(engine);
      const attempts = [1, 2, 3].map((n) => append([anEvent(n)], { expectedVersions: { s: 0 } }));

      expect(await outcomesOf(attempts)).toEqual([
        "appended",
        "stream_version_mismatch",
        "stream_version_mismatch",
      ]);
    });

    it("stores an identity once, from one stream or from several", async () => {
      const { append } = await openStores(engine);
      const retries = [1, 2, 3].map(() => append([anEvent(1, { identity: "x" })]));
      expect(await outcomesOf(retries)).toEqual(["appended", "duplicate", "duplicate"]);

      const rivals = ["a", "b", "c"].map((stream) =>
        append([anEvent(1, { identity: "y", stream })]),
      );
      expect(await outcomesOf(rivals)).toEqual(["appended", "event_conflict", "event_conflict"]);
    });

    it("keeps nothing of a batch that lost an identity, even if its transaction commits", async () => {
      const { database, journal, payloads } = await openStores(engine);
      const batch = (stream) => [anEvent(1, { stream }), anEvent(2, { identity: "y", stream })];
      await Promise.all(
        ["a", "b", "c", "d"].map((stream) =>
          database.transaction(async (tx) => {
            await journal.append(tx, batch(stream)).catch(() => {});
            await pause(50);
          }),
        ),
      );

      expect(await payloads()).toEqual([1, 2]);
      expect((await journal.part.verify(database)).problems).toEqual([]);
    });

    it("does not deadlock on batches that name streams in opposite orders", async () => {
      const { append, payloads } = await openStores(engine);
      const streams = ["a", "b", "c", "d"];
      const batch = (n) =>
        (n % 2 ? streams : streams.toReversed()).map((stream) => anEvent(n, { stream }));
      await Promise.all(Array.from({ length: 20 }, (_, n) => append(batch(n))));

      expect(await payloads()).toHaveLength(80);
    });
  });
});
