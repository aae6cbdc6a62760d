import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { openPromotion, type Subject } from "./index.js";

const MEASURED = { metric: "solved", better: "higher", before: 7, after: 9, samples: 10 } as const;

async function open(overrides: Partial<Subject<string>> = {}) {
  const folder = mkdtempSync(join(tmpdir(), "promotion-"));
  const file = join(folder, "changes.db");
  const outcomes = new Map<string, boolean>();
  const prompt: Subject<string> = {
    verify: async () => ({ basis: "observed", passed: true, detail: "It parses." }),
    measure: async () => ({ basis: "replayed", ...MEASURED }),
    replayRuns: async () => Array(20).fill(true),
    floor: 0.6,
    judge: async (_, run) => outcomes.get(run),
    ...overrides,
  };
  const promotion = await openPromotion(file, { subjects: { prompt }, canary: { share: 0.5 } });
  onTestFinished(async () => {
    await promotion.close();
    rmSync(folder, { recursive: true });
  });

  const propose = (content: string) =>
    promotion.propose("prompt", { target: "greeting", summary: content, content });
  const assign = (run: string) => promotion.assign("prompt", { target: "greeting", run });
  async function serve(count: number, wentWell: (content: unknown) => boolean) {
    for (let left = count; left > 0; left -= 1) {
      const run = `run${outcomes.size}`;
      outcomes.set(run, wentWell(await assign(run)));
    }
    return (await promotion.advance()).map(({ stage }) => stage);
  }
  async function release(content: string) {
    const { id } = await propose(content);
    await promotion.approve(id);
    expect(await serve(120, () => true)).toEqual(["production"]);
    return id;
  }
  return { file, prompt, promotion, propose, assign, serve, release };
}

it("gives a change to no run until a person approves it", async () => {
  const { propose, assign } = await open();
  expect(await propose("Hi")).toMatchObject({ kind: "prompt", stage: "approval", change: "Hi" });
  for (let run = 0; run < 20; run += 1) expect(await assign(`run${run}`)).toBeUndefined();
});

it("restores the earlier change when a later one is rolled back", async () => {
  const { promotion, assign, release } = await open();
  await release("Hi");
  const second = await release("Hello");
  expect(await assign("a")).toBe("Hello");
  expect(await promotion.assign("prompt", { target: "farewell", run: "a" })).toBeUndefined();

  await promotion.rollBack(second);
  expect(await assign("b")).toBe("Hi");
  expect((await promotion.list({ all: true })).map(({ stage }) => stage).sort()).toEqual([
    "production",
    "rolled_back",
  ]);
});

it("rolls back a change whose runs go worse than the control's", async () => {
  const { promotion, propose, assign, serve } = await open();
  await promotion.approve((await propose("Hi")).id);
  expect(await serve(60, (content) => content === undefined)).toEqual(["rolled_back"]);
  expect(await assign("late")).toBeUndefined();
});

it("waits for a measurement from outside, and promotes nothing on a prediction", async () => {
  const { promotion, propose } = await open({ measure: async () => undefined });
  const { id, hash, refusals } = await propose("Hi");
  expect(refusals).toMatchObject([{ reason: "missing" }]);
  await expect(promotion.approve(id)).rejects.toMatchObject({ code: "stage_mismatch" });

  const guessed = await promotion.measure({ id, hash, ...MEASURED, predicted: true });
  expect(guessed.refusals).toMatchObject([{ reason: "predicted" }]);
  expect((await promotion.measure({ id, hash, ...MEASURED })).stage).toBe("testing");
});

it("refuses an unknown kind and a malformed change", async () => {
  const { promotion } = await open();
  const change = { target: "greeting", summary: "Hi", content: "Hi" };
  for (const call of [
    () => promotion.propose("constructor", change),
    () => promotion.propose("prompt", { ...change, target: "two words" }),
    () => promotion.assign("promt", { target: "greeting", run: "a" }),
  ])
    await expect(call()).rejects.toMatchObject({ code: "invalid_input" });
  expect(await promotion.list({ all: true })).toEqual([]);
});

it("leaves alone the candidates of a kind that only another program knows", async () => {
  const { file, prompt, propose } = await open();
  const { id } = await propose("Hi");
  const other = await openPromotion(file, { subjects: { flag: prompt } });
  try {
    expect(await other.advance()).toEqual([]);
    expect(await other.list()).toEqual([]);
    await expect(other.approve(id)).rejects.toMatchObject({ code: "candidate_not_found" });
  } finally {
    await other.close();
  }
});
