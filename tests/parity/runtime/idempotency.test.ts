import { join } from "node:path";
import { scriptedEngine } from "@keelson/runtime";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { clockAt, openKeelson, redact, textsOf } from "../support/keelson.ts";

const once = { idempotencyKey: "k1" };
const codeOf = (promise) =>
  promise.then(
    () => "ok",
    ({ code }) => code,
  );

describe.each(contractEngines)("an idempotency key on $name", (engine) => {
  it("lets one of several racing requests run, answers a retry alike, and is free after a day", async () => {
    const clock = clockAt("2026-05-01T00:00:00Z");
    const { keelson, keyed } = await openKeelson(engine, {
      now: clock.now,
      model: scriptedEngine([{ text: "Done." }]),
    });
    const run = (methods = keelson) => methods.run({ task: "Go." }, once);
    const count = async () => (await keelson.runsList()).runs.length;

    const racing = await Promise.allSettled([run(), run(), run()]);
    for (const { value, reason } of racing)
      expect(value?.status ?? reason.code).toMatch(/completed|idempotency_key_busy/);
    expect(await run()).toEqual(racing.find(({ value }) => value).value);
    expect(await count()).toBe(1);

    await run(await keyed());
    clock.set("2026-05-02T00:01:00Z");
    await run();
    expect(await count()).toBe(3);
  });

  it("is free again after a write that failed, but not after a run that did", async () => {
    const { keelson } = await openKeelson(engine, { model: scriptedEngine([]) });
    expect(await codeOf(keelson.keyRevoke({ id: "key_none" }, once))).toBe("key_not_found");
    const failing = { name: "m", complete: () => Promise.reject(new Error("Broken.")) };
    const other = (await openKeelson(engine, { model: failing })).keelson;

    expect(await codeOf(keelson.capture({ text: "A note." }, once))).toBe("ok");
    expect([
      await codeOf(other.run({ task: "Go." }, once)),
      await codeOf(other.run({ task: "Go." }, once)),
    ]).toEqual(["internal_error", "idempotency_answer_gone"]);
  });

  it("keeps no new key, and nothing that was redacted, which a retry does not bring back", async () => {
    const { keelson } = await openKeelson(engine);
    const create = () => keelson.keyCreate({ name: "app" }, { idempotencyKey: "k2" });
    expect([await codeOf(create()), await codeOf(create())]).toEqual([
      "ok",
      "idempotency_answer_gone",
    ]);

    const remember = () => keelson.remember({ text: "The quince is ripe." }, once);
    await redact(keelson, { ids: [(await remember()).id] });
    expect(await codeOf(remember())).toBe("idempotency_answer_gone");
    expect(await textsOf(keelson, "quince")).toEqual([]);
  });

  it.each(["its own store", "a loaded export"])(
    "lasts, as a statement's field, past a day and past other redactions, in %s",
    async (where) => {
      const clock = clockAt("2026-05-01T00:00:00Z");
      let { keelson } = await openKeelson(engine, { now: clock.now });
      const write = (idempotencyKey, text) => keelson.remember({ text, idempotencyKey });
      const kept = await write("kept", "The quince is ripe.");
      const masked = await write("masked", "The gate's word is quokka.");
      const erased = await write("erased", "The medlar is rotten.");
      await redact(keelson, { text: "quokka" });
      await redact(keelson, { ids: [erased.id] });
      if (where === "a loaded export") {
        const { path } = await keelson.export({ path: join(tempFolder(), "all.jsonl") });
        ({ keelson } = await openKeelson(engine, { now: clock.now }));
        await keelson.import({ path });
      }
      clock.set("2027-05-01T00:00:00Z");
      await keelson.capture({ text: "This sweeps the keys that have expired." }, once);

      expect(await write("kept", "The quince is ripe.")).toEqual({ ...kept, duplicate: true });
      expect(await codeOf(write("kept", "Other."))).toBe("idempotency_key_reused");
      // A right guess at the masked word and a wrong one get the same answer.
      for (const word of ["quokka", "wombat"])
        expect((await write("masked", `The gate's word is ${word}.`)).id).toBe(masked.id);
      expect((await write("erased", "The medlar is rotten.")).reason).toBe("redacted_before");
    },
  );
});
