import { FULL_GRANT } from "@keelson/core-contracts";
import { createCommitGroup } from "@keelson/runs";
import { describe, expect, it } from "vitest";
import { contractEngines } from "../support/engines.ts";
import { anEvent, collect, openStores } from "../support/stores.ts";

const RUNS = ["run_a", "run_b", "run_c"];

async function openGroup(engine, afterCommit = () => {}) {
  const stores = await openStores(engine);
  const counted = { transactions: 0 };
  const database = {
    ...stores.database,
    async transaction(work, options) {
      counted.transactions += 1;
      await stores.database.transaction(work, options);
      afterCommit();
    },
  };
  const countEvents = async (stream) =>
    (await collect(stores.journal.readStream(stores.database, FULL_GRANT, stream))).length;
  return {
    ...stores,
    counted,
    commit: createCommitGroup({ ...stores, database }),
    countAll: () => Promise.all(RUNS.map(countEvents)),
  };
}

const toWrite = (stream, fields = {}) => ({ drafts: [anEvent("said", { stream, ...fields })] });
const listOutcomes = async (commits) =>
  (await Promise.allSettled(commits)).map(({ reason }) => reason?.code ?? reason?.message ?? "ok");

describe.each(contractEngines)("a commit group on $name", (engine) => {
  it("writes what is ready at once in one transaction, and has it stored before it answers", async () => {
    const { commit, counted, countAll } = await openGroup(engine);
    await Promise.all(RUNS.map((run) => commit(toWrite(run))));
    expect(await countAll()).toEqual([1, 1, 1]);
    expect(counted.transactions).toBe(1);
  });

  it("makes each write's changes to rows, in their order", async () => {
    const { commit, database } = await openGroup(engine);
    const table = "event_followers";
    const toInsert = (name) => ({ table, insert: [{ name, version: 1 }] });
    const commitAll = (...lists) =>
      Promise.all(lists.map((changes) => commit({ drafts: [], changes })));
    await commitAll([toInsert("a")], [toInsert("b"), toInsert("a")]);
    await commitAll([toInsert("c")], [{ table, delete: { name: "b" } }, toInsert("b")]);

    const rows = await database.tables().selectFrom(table).select("name").orderBy("name").execute();
    expect(rows.map(({ name }) => name)).toEqual(["a", "b", "c"]);
  });

  it.runIf(engine.name === "postgres")("is not held up by a group that is stuck", async () => {
    const { commit, countAll } = await openGroup(engine);
    let onStuck;
    const stuck = new Promise((resolve) => {
      onStuck = resolve;
    });
    const first = commit({ ...toWrite("run_a"), also: () => new Promise(onStuck) });
    const release = await stuck;
    await commit(toWrite("run_b"));
    expect(await countAll()).toEqual([0, 1, 0]);
    release();
    await first;
  });

  it("starts another transaction once a group is large", async () => {
    const { commit, counted, countAll } = await openGroup(engine);
    const toLarge = (stream) => ({ drafts: Array(300).fill(anEvent("said", { stream })) });
    await Promise.all(RUNS.map((run) => commit(toLarge(run))));
    expect(await countAll()).toEqual([300, 300, 300]);
    expect(counted.transactions).toBe(2);
  });

  it("fails only the write that is at fault, and stores each of the others once", async () => {
    const { commit, countAll } = await openGroup(engine);
    const also = () => Promise.reject(new Error("Broken."));
    const writes = [toWrite("run_a"), { ...toWrite("run_b"), also }, toWrite("run_c")];
    expect(await listOutcomes(writes.map((one) => commit(one)))).toEqual(["ok", "Broken.", "ok"]);
    expect(await countAll()).toEqual([1, 0, 1]);
  });

  it("refuses a write to a run that has been erased, wherever it stands in the group", async () => {
    const { commit, countAll, add, database, journal } = await openGroup(engine);
    const [start] = await add(anEvent("start", { stream: "run_b" }));
    const erasure = { ids: ["run_b"], reason: "asked", actor: "tester" };
    await database.transaction((tx) => journal.part.erase(tx, erasure));
    const writes = [toWrite("run_a"), toWrite("run_b", { causeId: start.id }), toWrite("run_c")];
    expect(await listOutcomes(writes.map((one) => commit(one)))).toEqual([
      "ok",
      "run_erased",
      "ok",
    ]);
    expect(await countAll()).toEqual([1, 1, 1]);
  });

  it("does not write again after a commit whose answer was lost", async () => {
    const { commit, countAll } = await openGroup(engine, () => {
      throw new Error("Lost.");
    });
    const outcomes = await listOutcomes(RUNS.map((run) => commit(toWrite(run))));
    expect(outcomes).toEqual(["Lost.", "Lost.", "Lost."]);
    expect(await countAll()).toEqual([1, 1, 1]);
  });
});
