import { dirname } from "node:path";
import { FULL_GRANT, sealContent, sha256 } from "@keelson/core-contracts";
import { redactPartsText } from "@keelson/database";
import { foundIn } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines, sqlite } from "../support/engines.ts";
import { anEvent, collect, openStores, storesOn } from "../support/stores.ts";
import { readTables, searchTables } from "../support/tables.ts";

const lines = Array.from({ length: 400 }, (_, at) => `const größe${at} = "${sha256(`${at}`)}";`);
const LARGE = { text: `${lines.join("\n")}\nquokka` };

async function storeLarge(engine) {
  const stores = await openStores(engine);
  const [event] = await stores.add(anEvent(LARGE, { identity: "large" }));
  const rows = () => stores.raw("select body, compressed from event_payloads order by event_id");
  const verify = async () => (await stores.journal.part.verify(stores.database)).problems;
  return { ...stores, event, rows, verify };
}

describe.each(contractEngines)("a large payload on $name", (engine) => {
  it("is stored compressed, and is read, found by its digest and verified as any other", async () => {
    const { event, rows, payloads, verify } = await storeLarge(engine);
    const [{ body, compressed }] = await rows();
    expect(body).toBeNull();
    expect(compressed.length).toBeLessThan(LARGE.text.length * 0.75);
    expect(await payloads({ digest: event.digest })).toEqual([LARGE]);
    expect(await payloads({ digest: `${event.digest.slice(0, 8)}0` })).toEqual([]);
    expect(await verify()).toEqual([]);
  });

  it("is a duplicate when it is sent again, and a conflict when it differs", async () => {
    const { append } = await storeLarge(engine);
    const again = (payload) => append([anEvent(payload, { identity: "large" })]);
    expect(await again(LARGE)).toMatchObject([{ outcome: "duplicate", event: { payload: LARGE } }]);
    await expect(again({ text: `${LARGE.text}!` })).rejects.toThrow("different content");
  });

  it("is exported as text with its fingerprint, and compressed again when that is loaded", async () => {
    const [from, to] = [await storeLarge(engine), await openStores(engine)];
    const dumped = await collect(from.journal.part.dump(from.database));
    const { body, fingerprint } = sealContent(LARGE);
    expect(dumped.find(({ table }) => table === "event_payloads").row).toEqual({
      ...{ event_id: from.event.id, salt: expect.any(String) },
      ...{ fingerprint, body, segment: null },
    });
    await to.database.transaction((tx) => to.journal.part.load(tx, dumped));
    expect(await to.raw("select body, compressed from event_payloads")).toEqual(await from.rows());
    expect((await to.journal.part.verify(to.database)).problems).toEqual([]);
  });

  it("goes into the archive and comes back compressed", async () => {
    const { database, journal, event, rows, payloads, verify } = await storeLarge(engine);
    const stored = await rows();
    await database.transaction((tx) => journal.retention.archive(tx, "p", [event.id]));
    expect(await rows()).toEqual([{ body: null, compressed: null }]);
    expect([await payloads(), await verify()]).toEqual([[LARGE], []]);
    const [{ id }] = await journal.retention.segments(database);
    await database.transaction((tx) => journal.retention.restore(tx, id));
    expect(await rows()).toEqual(stored);
  });

  it("loses the words that are redacted", async () => {
    const { database, journal, event, verify } = await storeLarge(engine);
    expect(searchTables(await readTables(database), "quokka")).toEqual(["event_payloads"]);
    const masks = new Map([[event.id, (text) => text.replace("quokka", "██████")]]);
    const redaction = { ids: [event.id], selectMask: (id) => masks.get(id) };
    await database.transaction((tx) =>
      redactPartsText(tx, [journal.part], { ...redaction, reason: "Asked.", actor: "tester" }),
    );
    expect(searchTables(await readTables(database), "quokka")).toEqual([]);
    const masked = (await journal.find(database, FULL_GRANT, [event.id])).get(event.id);
    expect(masked.payload.text).toBe(`${lines.join("\n")}\n██████`);
    expect(await verify()).toEqual([]);
  });

  it("is reported when its bytes are damaged, and never read as erased", async () => {
    const { raw, event, payloads, verify } = await storeLarge(engine);
    await raw("update event_payloads set compressed = substr(compressed, 1, 900)");
    expect(await verify()).toMatchObject([{ kind: "altered", record: event.id }]);
    await expect(payloads()).rejects.toMatchObject({ code: "payload_damaged" });
  });
});

it("leaves none of an erased payload's compressed bytes in SQLite's files", async () => {
  const place = await sqlite.place();
  const { database, journal, add, erase } = await storesOn(await sqlite.connect(place));
  const [event] = await add(anEvent({ text: `wombat ${LARGE.text}` }));
  const words = ["wombat", "quokka"];
  expect(await foundIn(dirname(place), words)).toEqual(words);
  await erase(journal.part, event.id);
  expect(await foundIn(dirname(place), ["wombat"]), "in the log").toEqual(["wombat"]);
  await database.scrub();
  expect(await foundIn(dirname(place), words)).toEqual([]);
});
