import { expect, it } from "vitest";
import { shareLookups } from "./share-lookups.js";

const source = {};

function openLookup() {
  const asked = [];
  const lookUp = shareLookups(async (_, keys) => {
    const round = asked.push(keys);
    if (keys.includes("bad")) throw new Error("Refused.");
    return keys.map((key) => `${key} in round ${round}`);
  });
  return { asked, lookUp };
}

it("answers all who ask during a lookup with one more, and none of them with the one under way", async () => {
  const { asked, lookUp } = openLookup();
  const answers = await Promise.all([["a"], ["a", "b"], ["b"]].map((keys) => lookUp(source, keys)));

  expect(asked).toEqual([["a"], ["a", "b"]]);
  const later = ["a in round 2", "b in round 2"];
  expect(answers).toEqual([["a in round 1"], later, later]);
});

it("shares nothing between two sources, such as a transaction and its database", async () => {
  const { asked, lookUp } = openLookup();
  await Promise.all([lookUp(source, ["a"]), lookUp(source, ["b"]), lookUp({ ...source }, ["c"])]);
  expect(asked).toEqual([["a"], ["c"], ["b"]]);
});

it("fails only the caller whose key is refused, and goes on afterwards", async () => {
  const { lookUp } = openLookup();
  const answers = await Promise.allSettled(["a", "bad", "c"].map((key) => lookUp(source, [key])));

  expect(answers.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
  expect(await lookUp(source, ["d"])).toHaveLength(1);
});
