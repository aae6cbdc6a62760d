import { sealContent, sha256 } from "@keelson/core-contracts";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { anEvent, collect, openStores } from "../support/stores.ts";

const inStream = (version) => `stream = 's' and version = ${version}`;
const payloadOf = (version) => `event_id = (select id from events where ${inStream(version)})`;
const forged = sealContent("forged");

async function chainOfFive(engine) {
  const stores = await openStores(engine);
  const events = await stores.add(...[1, 2, 3, 4, 5].map((n) => anEvent(n)));
  await stores.add(anEvent("untouched", { stream: "t" }));
  return { ...stores, events, verify: () => stores.journal.part.verify(stores.database) };
}

describe.each(contractEngines)("verifying the journal on $name", (engine) => {
  it("passes an untouched journal", async () => {
    expect(await (await chainOfFive(engine)).verify()).toEqual({ checked: 6, problems: [] });
  });

  it.each([
    [
      "a changed payload",
      "altered",
      3,
      [`update event_payloads set body = '9' where ${payloadOf(3)}`],
    ],
    [
      "a payload replaced with its fingerprint",
      "altered",
      2,
      [
        `update event_payloads set body = '${forged.body}', fingerprint = '${forged.fingerprint}' where ${payloadOf(2)}`,
      ],
    ],
    [
      "a raised origin",
      "altered",
      4,
      [`update events set origin = 'reviewed' where ${inStream(4)}`],
    ],
    [
      "the first of two changes",
      "altered",
      2,
      ["update events set time = 0 where stream = 's' and version in (2, 4)"],
    ],
    [
      "a payload deleted with no erasure",
      "removed",
      3,
      [`delete from event_payloads where ${payloadOf(3)}`],
    ],
    [
      "two events swapped",
      "reordered",
      3,
      [
        `update events set version = 99 where ${inStream(2)}`,
        `update events set version = 2 where ${inStream(3)}`,
        `update events set version = 3 where ${inStream(99)}`,
      ],
    ],
    ["a stream's lost head", "removed", 1, ["delete from event_streams where stream = 's'"]],
  ])("names %s", async (_, kind, version, statements) => {
    const { raw, verify, events } = await chainOfFive(engine);
    for (const statement of statements) await raw(statement);

    expect((await verify()).problems).toMatchObject([{ kind, record: events[version - 1].id }]);
  });

  it.each([
    ["the first event", 1, [`delete from events where ${inStream(1)}`]],
    ["an event in the middle", 3, [`delete from events where ${inStream(3)}`]],
    ["the last two events", 4, ["delete from events where stream = 's' and version > 3"]],
    ["every event", 1, ["delete from events where stream = 's'"]],
    [
      "an event whose successor took its number",
      4,
      [
        `delete from events where ${inStream(4)}`,
        `update events set version = 4 where ${inStream(5)}`,
      ],
    ],
  ])("names the removal of %s", async (_, version, statements) => {
    const { raw, verify } = await chainOfFive(engine);
    for (const statement of statements) await raw(statement);

    const message = `Event number ${version} of stream s was removed.`;
    expect((await verify()).problems).toEqual([{ kind: "removed", record: "s", message }]);
  });

  it.each([3, 5])(
    "names event %i when it was rewritten along with its own hash",
    async (version) => {
      const { raw, verify, events } = await chainOfFive(engine);
      const { id, time, recordedAt, digest } = events[version - 1];
      // The hash as the storage guide defines it, so this also pins the format.
      const fields = [
        id,
        "p",
        "s",
        "test.noted",
        1,
        time,
        recordedAt,
        "forger",
        "user",
        "internal",
        id,
        null,
        null,
        digest,
      ];
      const hash = sha256(JSON.stringify([events[version - 2].hash, ...fields]));
      expect(sha256(JSON.stringify([events[version - 2].hash, ...fields.with(7, "tester")]))).toBe(
        events[version - 1].hash,
      );
      await raw(`update events set actor = 'forger', hash = '${hash}' where ${inStream(version)}`);

      expect((await verify()).problems).toMatchObject([{ kind: "altered", record: id }]);
    },
  );

  it("notices a stream that is gone whole, by an event that it caused", async () => {
    const { add, raw, verify, events } = await chainOfFive(engine);
    const [effect] = await add(anEvent(1, { stream: "a", causeId: events[0].id }));
    for (const table of ["events", "event_streams"]) {
      await raw(`delete from ${table} where stream = 's'`);
    }

    expect((await verify()).problems).toMatchObject([{ kind: "removed", record: effect.id }]);
  });

  it("lists the earliest of several broken streams first", async () => {
    const { add, raw, verify, events } = await chainOfFive(engine);
    const [later] = await add(anEvent(1, { stream: "a" }));
    await raw("update events set time = 0 where stream in ('a', 's')");

    expect((await verify()).problems.map(({ record }) => record)).toEqual([events[0].id, later.id]);
  });
});

describe.each(contractEngines)("erasing payloads on $name", (engine) => {
  it("keeps the chain valid and open, and leaves nothing that confirms a guess", async () => {
    const { add, append, erase, payloads, journal, database } = await openStores(engine);
    const [, secret] = await add(anEvent("before"), anEvent("swordfish"));

    expect(await erase(journal.part, secret.id)).toEqual([secret.id]);
    await append([anEvent("after")], { expectedVersions: { s: 2 } });

    expect(await payloads({ stream: "s" })).toEqual(["before", undefined, "after"]);
    expect(await payloads({ descendantsOf: secret.id })).toEqual([{ reason: "Asked to." }]);
    expect((await journal.part.verify(database)).problems).toEqual([]);
    const everything = JSON.stringify(await collect(journal.part.dump(database)));
    expect(everything).toContain(sealContent("before").fingerprint);
    expect(everything).not.toContain("swordfish");
    expect(everything).not.toContain(sealContent("swordfish").fingerprint);
  });

  it("erases a whole stream by its id, once", async () => {
    const { add, erase, payloads, journal } = await openStores(engine);
    await add(anEvent(1), anEvent(2), anEvent("kept", { stream: "t" }));

    expect(await erase(journal.part, "s")).toHaveLength(2);
    expect(await erase(journal.part, "s")).toEqual([]);
    expect(await payloads({ types: ["test.noted"] })).toEqual([undefined, undefined, "kept"]);
  });

  it("does not bring an erased payload back when its event is repeated", async () => {
    const { add, append, erase, journal } = await openStores(engine);
    const [event] = await add(anEvent("swordfish", { identity: "x" }));
    await erase(journal.part, event.id);

    expect(await append([anEvent("swordfish", { identity: "x" })])).toEqual([
      { outcome: "duplicate", event: { ...event, payload: undefined } },
    ]);
  });
});
