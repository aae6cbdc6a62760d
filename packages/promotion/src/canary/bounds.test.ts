import { expect, it } from "vitest";
import { againstControl, againstFloor, CanarySettings } from "./bounds.js";

const settings = CanarySettings.parse({});
const of = (good, total) => ({ good, total });

it.each([
  [of(0, 0), of(0, 0), "not_enough_evidence"],
  [of(2, 2), of(50, 50), "not_enough_evidence"],
  [of(0, 2), of(50, 50), "not_enough_evidence"],
  [of(100, 100), of(0, 0), "not_enough_evidence"],
  [of(0, 100), of(0, 300), "not_enough_evidence"],
  [of(24, 24), of(75, 75), "not_enough_evidence"],
  [of(25, 25), of(75, 75), "pass"],
  [of(85, 100), of(270, 300), "not_enough_evidence"],
  [of(0, 5), of(15, 15), "fail"],
  [of(60, 100), of(270, 300), "fail"],
])("takes %j against %j as: %s", (candidate, control, result) => {
  expect(againstControl(candidate, control, settings).result).toBe(result);
});

it("has bounds at which the score test is just met", () => {
  const { lower, upper } = againstFloor(of(80, 100), 0.6, settings);
  const score = (share) => (0.8 - share) / Math.sqrt((share * (1 - share)) / 100);
  expect([score(lower), score(upper)]).toEqual([
    expect.closeTo(1.645, 1),
    expect.closeTo(-1.645, 1),
  ]);
});

it("seldom passes a candidate that is twice the margin worse, though it looks after every run", () => {
  let seed = 1;
  function random() {
    seed = (seed * 48_271) % 2_147_483_647;
    return seed / 2_147_483_647;
  }
  function endOf(candidateRate, controlRate) {
    const [candidate, control] = [of(0, 0), of(0, 0)];
    for (let run = 0; run < 1000; run += 1) {
      const [arm, rate] =
        random() < settings.share ? [candidate, candidateRate] : [control, controlRate];
      arm.total += 1;
      arm.good += Number(random() < rate);
      const { result } = againstControl(candidate, control, settings);
      if (result !== "not_enough_evidence") return result;
    }
  }
  const share = (result, ...rates) =>
    Array.from({ length: 500 }, () => endOf(...rates)).filter((one) => one === result).length / 500;

  expect(share("pass", 0.7, 0.9)).toBeLessThan(0.05);
  expect(share("fail", 0.9, 0.9)).toBeLessThan(0.05);
  expect(share("pass", 0.9, 0.9)).toBeGreaterThan(0.9);
});
