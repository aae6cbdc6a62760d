import { defineFaults } from "@keelson/core-contracts";
import { scriptedEngine } from "@keelson/runtime";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { openKeelson } from "../support/keelson.ts";

const databaseFault = defineFaults({ commit_unknown: "unavailable" });
const once = { idempotencyKey: "k1" };
const FIRST_RECEIPT = { outcome: "committed", id: expect.any(String) };
const codeOf = (promise) =>
  promise.then(
    () => "ok",
    ({ code }) => code,
  );
const remember = (keelson) => keelson.remember({ text: "The quince is ripe." }, once);
/** A keyed write makes three transactions: it claims its key, writes, and records its end. */
const [WRITE, END] = [2, 3];

/** Two runtimes on one store. The first one's transactions go through `intercept`, which gets their number. */
async function openPair(engine, intercept) {
  const database = await engine.open();
  let [time, count] = [Date.parse("2026-05-01T00:00:00Z"), -Infinity];
  const transaction = (work) => intercept(++count, () => database.transaction(work));
  const open = async (own) => {
    const config = { now: () => time, model: scriptedEngine([{ text: "Done." }]) };
    return (await openKeelson({ open: () => own }, config)).keelson;
  };
  const [first, second] = [await open({ ...database, transaction }), await open(database)];
  count = 0;
  return {
    first,
    second,
    wait(seconds) {
      time += seconds * 1000;
    },
    countMemories: async () => (await second.list({ kind: "memory" })).items.length,
  };
}

const dieAt = (step) => (count, commit) =>
  count >= step ? Promise.reject(new Error("Killed.")) : commit();

/** Holds the write back until `resume` is called. */
function stallWrite() {
  const gate = {};
  const reached = new Promise((resolve) => {
    gate.reach = resolve;
  });
  const resumed = new Promise((resolve) => {
    gate.resume = resolve;
  });
  async function intercept(count, commit) {
    if (count === WRITE) await Promise.all([gate.reach(), resumed]);
    return commit();
  }
  return { intercept, reached, resume: gate.resume };
}

describe.each(contractEngines)("an idempotency key after a crash, on $name", (engine) => {
  it.each([16, -3600])(
    "is free if nothing was written, once the clock has moved by %i seconds",
    async (seconds) => {
      const { first, second, wait, countMemories } = await openPair(engine, dieAt(WRITE));
      await codeOf(remember(first));

      expect(await codeOf(remember(second))).toBe("idempotency_key_busy");
      wait(seconds);
      expect(await remember(second)).toEqual(FIRST_RECEIPT);
      expect(await countMemories()).toBe(1);
    },
  );

  it("is answered at once if the write was committed", async () => {
    const { first, second } = await openPair(engine, dieAt(END));
    const answer = await remember(first);
    expect(await remember(second)).toEqual(answer);
  });

  it.each([
    ["correct", ({ memory }) => ({ id: memory, action: "supersede", text: "It is picked." })],
    ["runsReport", ({ run }) => ({ id: run, outcome: "success" })],
    ["entityCreate", () => ({ name: "Ana" })],
    ["channelAdd", () => ({ name: "kiosk" })],
    ["keyRevoke", ({ key }) => ({ id: key })],
  ])("is answered at once if %s was committed", async (method, buildInput) => {
    const { first, second } = await openPair(engine, dieAt(END));
    const input = buildInput({
      memory: (await second.remember({ text: "The quince is ripe." })).id,
      run: (await second.run({ task: "Go." })).id,
      key: (await second.keyCreate({ name: "app" })).id,
    });
    const answer = await first[method](input, once);
    expect(await second[method](input, once)).toEqual(answer);
  });

  it.each([
    ["was stored", true],
    ["was not stored", false],
  ])("gives a retry one write, if a commit whose answer was lost %s", async (_, isStored) => {
    const { first, countMemories } = await openPair(engine, async (count, commit) => {
      if (count !== WRITE) return commit();
      if (isStored) await commit();
      throw databaseFault("commit_unknown", "The connection was lost.");
    });

    expect(await codeOf(remember(first))).toBe("commit_unknown");
    expect(await remember(first)).toEqual(FIRST_RECEIPT);
    expect(await countMemories()).toBe(1);
  });

  it.each([
    ["a write whose answer is not kept", END, (one) => one.keyCreate({ name: "app" }, once)],
    ["a run, which may have called tools", WRITE, (one) => one.run({ task: "Go." }, once)],
  ])("never repeats %s", async (_, step, send) => {
    const { first, second, wait } = await openPair(engine, dieAt(step));
    await codeOf(send(first));
    wait(16);
    expect(await codeOf(send(second))).toBe("idempotency_answer_gone");
  });

  it("stays with a slow request in the same process, however long it takes", async () => {
    const { intercept, reached, resume } = stallWrite();
    const { first, wait } = await openPair(engine, intercept);
    const slow = remember(first);
    await reached;
    wait(600);

    expect(await codeOf(remember(first))).toBe("idempotency_key_busy");
    resume();
    expect(await slow).toEqual(FIRST_RECEIPT);
  });

  it("stays with a slow request in another process, which renews its lease", async () => {
    const { intercept, reached, resume } = stallWrite();
    let renewals = 0;
    const { first, second, wait } = await openPair(engine, async (count, commit) => {
      const result = await intercept(count, commit);
      if (count > WRITE) renewals += 1;
      return result;
    });
    const slow = remember(first);
    await reached;
    wait(600);
    await expect.poll(() => renewals, { timeout: 60_000 }).toBeGreaterThan(0);

    expect(await codeOf(remember(second))).toBe("idempotency_key_busy");
    resume();
    expect(await codeOf(slow)).toBe("ok");
  });

  it("lets a suspended process write nothing once a retry has taken its key", async () => {
    const { intercept, reached, resume } = stallWrite();
    const { first, second, wait } = await openPair(engine, (count, commit) =>
      count > WRITE ? Promise.reject(new Error("Suspended.")) : intercept(count, commit),
    );
    const said = { conversation: "c", messages: [{ role: "user", content: "Hello." }] };
    const suspended = codeOf(first.messagesAdd(said, once));
    await reached;
    wait(16);
    await second.messagesAdd(said, once);
    resume();

    expect(await suspended).toBe("idempotency_key_busy");
    expect((await second.list({ kind: "message" })).items).toHaveLength(1);
  });

  it("is not busy if it was claimed with no lease, and says that its write may have been made", async () => {
    const { first, second } = await openPair(engine, dieAt(WRITE));
    await codeOf(remember(first));
    const unleased = { holder: null, renewed_at: null, has_acted: null };
    await second.stores.database.transaction((tx) =>
      tx.tables().updateTable("idempotency_keys").set(unleased).execute(),
    );

    await expect(remember(second)).rejects.toThrow("may have taken effect");
  });
});
