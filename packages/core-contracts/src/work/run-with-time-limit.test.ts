import { expect, it } from "vitest";
import { runWithTimeLimit } from "./run-with-time-limit.js";

const late = () => new Error("Too complex.");
/** Lets the clock run while the thread gets no processor time, until the work is stopped. */
const starve = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);

it("finishes work that got no processor time at first", () => {
  let tries = 0;
  const work = () => (++tries < 3 ? starve() : "done");
  expect(runWithTimeLimit(200, work, late)).toBe("done");
});

it("stops work that uses up its processor time", () => {
  const work = () => /^(a+)+$/.test(`${"a".repeat(60)}!`);
  expect(() => runWithTimeLimit(50, work, late)).toThrow("Too complex.");
});

it("blames the machine, and not the work, when it is starved until its deadline", () => {
  expect(() => runWithTimeLimit(200, starve, late, performance.now())).toThrow(
    expect.objectContaining({ code: "machine_busy" }),
  );
});
