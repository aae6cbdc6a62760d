import { join } from "node:path";
import { createIds } from "@keelson/core-contracts";
import { migrate, openDatabase } from "@keelson/database";
import { createJournal } from "@keelson/event-store";
import { tempFolder } from "@keelson/test-support";
import { describe, expect, it, onTestFinished } from "vitest";
import {
  applyEvent,
  createRecorder,
  foldRun,
  RunFinished,
  readRunState,
  runEvents,
} from "../index.js";

const run = { id: "run_1", project: "p", actor: "tester" };
const toMessage = (text) => [{ role: "user", text, origin: "user" }];
const toCall = (id) => ({ id, name: "find", arguments: "{}" });
const allowed = { verdict: { verdict: "allow", reason: "rule_allows" }, proceeds: true };
const denied = {
  verdict: { verdict: "deny", reason: "person_declined" },
  proceeds: false,
  message: "No.",
};
const found = {
  value: "Found.",
  texts: ["Found."],
  isError: false,
  admission: { outcome: "accept" },
};

async function openRun() {
  const file = join(tempFolder(), "runs.db");
  const journal = createJournal({ events: runEvents });
  const database = await openDatabase(file);
  await migrate(database, [journal.part]);
  // A second connection sees only what has been committed.
  const reader = await openDatabase(file);
  onTestFinished(() => Promise.all([reader.close(), database.close()]));

  const deps = { database, journal, ids: createIds(Date.now) };
  const readState = () => readRunState(journal, reader, run.id);
  return {
    readState,
    openRecorder: (options) => createRecorder(deps, run, { start: {}, ...options }),
    readTypes: async () => (await readState()).events.map(({ type }) => type),
    readTexts: async () => (await readState()).entries.map(({ message }) => message.text),
  };
}

describe("a durable recorder", () => {
  it("has each record on disk before it returns, and a call's commit before the call runs", async () => {
    const { openRecorder, readTypes } = await openRun();
    const recorder = openRecorder();

    await recorder.recordMessage(toMessage("Find it."));
    expect(await readTypes()).toEqual(["run.started", "core.transcript.user_message"]);
    await recorder.recordJudgement(toCall("a"), allowed);
    expect((await readTypes()).at(-1)).toBe("step.committed");
    await recorder.recordResult(toCall("a"), found);
    expect((await readTypes()).at(-1)).toBe("step.finished");
  });
});

describe("recorders of one delivery", () => {
  const unnamed = toCall("");

  it.each([
    ["one after the other", async (work) => [await work(), await work()]],
    ["at once", (work) => Promise.all([work(), work()])],
  ])("record it once between them, %s", async (_, twice) => {
    async function play(repeat) {
      const { openRecorder, readTypes } = await openRun();
      const deliver = (delivery, record) =>
        repeat(() => record(openRecorder({ isClientRun: true, delivery })));
      await deliver("a", (one) => one.recordMessage(toMessage("Find it.")));
      for (const name of ["b", "c"])
        await deliver(name, (one) => one.recordJudgement(unnamed, allowed));
      // The last of these equal results has no step that waits for it.
      for (const name of ["d", "e", "f"])
        await deliver(name, (one) => one.recordResult(unnamed, found));
      return readTypes();
    }

    const once = await play((work) => work());
    expect(once.filter((type) => type === "step.finished")).toHaveLength(3);
    expect(await play(twice)).toEqual(once);
  });

  it("give a result to its call though many others have been made since", async () => {
    const { openRecorder, readTypes } = await openRun();
    for (let at = 0; at < 10; at += 1)
      await openRecorder({ delivery: `${at}` }).recordJudgement(toCall(`${at}`), allowed);
    await openRecorder({ delivery: "last" }).recordResult(toCall("0"), found);
    expect((await readTypes()).filter((type) => type === "step.proposed")).toHaveLength(10);
  });
});

describe("a buffered recorder", () => {
  const buffered = { mode: "buffered", nameMessage: ({ text }) => text };

  it("writes nothing until it commits", async () => {
    const { openRecorder, readTypes, readTexts } = await openRun();
    const recorder = openRecorder(buffered);

    await recorder.recordMessage(toMessage("one"));
    expect(await readTypes()).toEqual([]);
    await recorder.commit();
    expect(await readTexts()).toEqual(["one"]);
  });

  it("stores a resent message once", async () => {
    const { openRecorder, readTexts } = await openRun();
    for (const history of [["one"], ["one", "two"]]) {
      const recorder = openRecorder(buffered);
      for (const text of history) await recorder.recordMessage(toMessage(text));
      await recorder.commit();
    }

    expect(await readTexts()).toEqual(["one", "two"]);
  });

  it("keeps its records for the next commit if one fails", async () => {
    const { openRecorder, readTypes, readTexts } = await openRun();
    const recorder = openRecorder(buffered);
    await recorder.recordMessage(toMessage("one"));

    await expect(recorder.commit(() => Promise.reject(new Error("Full.")))).rejects.toThrow(
      "Full.",
    );
    expect(await readTypes()).toEqual([]);
    await recorder.commit();
    expect(await readTexts()).toEqual(["one"]);
  });
});

describe("the fold", () => {
  async function recordThreeCalls() {
    const { openRecorder, readState } = await openRun();
    const recorder = openRecorder();
    await recorder.recordJudgement(toCall("done"), allowed);
    await recorder.recordJudgement(toCall("refused"), denied);
    await recorder.recordJudgement(toCall("open"), allowed);
    await recorder.recordResult(toCall("done"), found);
    await recorder.recordEvent(RunFinished, { status: "failed" });
    await recorder.recordEvent(RunFinished, { status: "completed" });
    return readState();
  }

  it("joins each call to its own verdict and result, and keeps the run's first ending", async () => {
    const { steps, finished } = await recordThreeCalls();
    const [done, refused, open] = steps.values();

    expect(steps.size).toBe(3);
    expect(done).toMatchObject({
      judged: { callId: "done" },
      admitted: { admission: found.admission },
      finished: { outcome: "done", result: { text: "Found." } },
    });
    expect(refused.finished).toMatchObject({ outcome: "refused", result: { text: "No." } });
    expect(refused.isCommitted).toBeUndefined();
    expect([open.isCommitted, open.finished]).toEqual([true, undefined]);
    expect(finished).toEqual({ status: "failed" });
  });

  it("reaches the same state when it catches up from any event", async () => {
    const whole = await recordThreeCalls();
    for (const at of whole.events.keys()) {
      const state = foldRun(whole.events.slice(0, at));
      for (const event of whole.events.slice(at)) applyEvent(state, event);
      expect(state).toEqual(whole);
    }
  });

  it("reads an erased event as `other`, with none of its text", async () => {
    const { events } = await recordThreeCalls();
    const state = foldRun(events.map((event) => ({ ...event, payload: undefined })));

    expect(state.entries.map(({ kind }) => kind)).toEqual(events.map(() => "other"));
    expect([state.started, state.steps.size]).toEqual([undefined, 0]);
  });
});
