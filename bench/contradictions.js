// How well conflicts are flagged. The pairs were written and labelled by a model that had not seen
// the rules, and the rules were not adjusted to them. Keep it so: tune on other pairs.
import { readFileSync } from "node:fs";
import { isLikelyContradiction } from "../packages/memory/dist/text/contradiction.js";

const pairs = readFileSync(new URL("contradictions.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));

for (const contradicts of [true, false]) {
  for (const wording of ["close", "different"]) {
    const own = pairs.filter(
      (pair) => pair.contradicts === contradicts && pair.wording === wording,
    );
    const flagged = own.filter(({ a, b }) => isLikelyContradiction(a, b)).length;
    console.log(
      `${contradicts ? "contradicting" : "compatible"}, ${wording} wording: ${flagged} of ${own.length} flagged`,
    );
  }
}
