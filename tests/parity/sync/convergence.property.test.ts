import { cpSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { Fault, LOCAL_AGENT } from "@keelson/core-contracts";
import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { sqlite } from "../support/engines.ts";
import { clockAt, redact } from "../support/keelson.ts";
import { listHeld, openLaptops, say } from "../support/laptops.ts";
import { readTables } from "../support/tables.ts";

const CLOCKS = ["2026-05-05T10:00:00Z", "2026-05-09T10:00:00Z", "2026-05-01T10:00:00Z"];
const STATUSES = ["active", "candidate", "stale", "superseded", "rejected", "forgotten"];
const ACTIONS = `remember repeat say correct correct supersede forget expire undo accept erase mask
  sync sync sync offline offline`.split(/\s+/);

const steps = fc.array(
  fc.record({
    laptop: fc.nat(2),
    action: fc.constantFrom(...ACTIONS),
    target: fc.nat(2),
    isAgent: fc.boolean(),
  }),
  { minLength: 16, maxLength: 24 },
);

it("three laptops end alike, with no wording lost and nothing erased left, whatever each did", async () => {
  const property = fc.asyncProperty(steps, async (drawn) => {
    const configs = CLOCKS.map((iso) => ({ now: clockAt(iso).now }));
    const { laptops, sync, folder, readFolder } = await openLaptops(sqlite, configs);
    const [a, b, c] = laptops;
    const [ids, written, erased] = [[], [], []];
    const word = () => `zq${written.length + 100}x`;
    async function write(store) {
      const text = `Remark ${word()}.`;
      const receipt = await store(text);
      written.push(text);
      return receipt;
    }
    for (const one of [a, a.as(LOCAL_AGENT), a])
      ids.push((await write((text) => one.remember({ text }))).id);
    await sync(a, b, c);

    for (const { laptop, action, target, isAgent } of drawn) {
      const [owner, id] = [laptops[laptop], ids[target]];
      const one = isAgent ? owner.as(LOCAL_AGENT) : owner;
      const read = async () => (await owner.read({ id })).items[0].text;
      const acts = {
        remember: () => write((text) => one.remember({ text })),
        repeat: () => one.remember({ text: "Lunch is at noon." }),
        say: async () => say(owner, `c${laptop}`, ["And?", await read()]),
        correct: () => write((text) => one.correct({ id, text })),
        supersede: () => write((text) => one.correct({ id, action, text })),
        accept: () => owner.review({ action, ids: [id] }),
        async erase() {
          const text = await read();
          await redact(owner, { ids: [id] });
          erased.push({ id, text });
        },
        async mask() {
          const [text = "none"] = /zq\d+x/.exec(await read()) ?? [];
          await redact(owner, { text });
          erased.push({ id, text });
        },
        sync: () => sync(owner),
        /** It syncs with its own copy of the folder, whose new files reach the others later. */
        async offline() {
          const copy = join(tempFolder(), "keelson-sync");
          cpSync(folder, copy, { recursive: true });
          await owner.sync({ folder: copy });
          for (const name of readdirSync(copy))
            cpSync(join(copy, name), join(folder, `${laptop}-${written.length}-${name}`));
        },
      };
      await (acts[action]?.() ?? one.manage({ action, ids: [id] })).catch((error) => {
        if (
          !(error instanceof Fault) ||
          ["sync", "offline"].includes(action) ||
          error.kind === "internal"
        )
          throw error;
      });
    }

    await sync(a, b, c, a, b, c);
    expect(await sync(a, b, c)).toMatchObject(Array(3).fill({ isWritten: false, removed: [] }));
    const views = [];
    for (const one of laptops) {
      const view = [];
      for (const status of STATUSES) view.push(await listHeld(one, { status }));
      views.push(view);
      const stored = JSON.stringify(await readTables(one.stores.database));
      if (erased.length === 0) for (const text of written) expect(stored).toContain(text);
      for (const { text } of erased.filter(({ text }) => /zq/.test(text)))
        expect(stored + readFolder()).not.toContain(text);
      await one.close();
    }
    expect(views[1]).toEqual(views[0]);
    expect(views[2]).toEqual(views[0]);
  });
  await fc.assert(property, {
    numRuns: Number(process.env.KEELSON_TEST_RUNS ?? 5),
    endOnFailure: true,
  });
}, 600_000);
