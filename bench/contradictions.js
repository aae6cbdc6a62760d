// How well conflicts are found. The pairs were written and labelled by a model that had not seen
// the rules or the prompts, and neither was adjusted to them. Keep it so: tune on other pairs.
//
//   node bench/contradictions.js [--url http://127.0.0.1:8080/v1 --model NAME [--every N]]
//
// With a URL, the model compares each pair as it does in the background, taking the second statement
// as the same person's later one. OPENAI_API_KEY is sent if it is set.
import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { openAiEngine } from "../packages/inference/dist/index.js";
import { compareWithMemories } from "../packages/learning/dist/conversations/prompts.js";
import { supportsReplacement } from "../packages/memory/dist/quoting/same-subject.js";
import { mayRepeat } from "../packages/memory/dist/quoting/support.js";
import { replacesStatement } from "../packages/memory/dist/statements/compare-statements.js";
import { isLikelyContradiction } from "../packages/memory/dist/text/contradiction.js";

const text = { type: "string" };
const {
  url,
  model = "default",
  every = 1,
} = parseArgs({ options: { url: text, model: text, every: text } }).values;
const engine = url && openAiEngine({ baseUrl: url, model, apiKey: process.env.OPENAI_API_KEY });

const pairs = readFileSync(new URL("contradictions.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line))
  .filter((_, at) => at % every === 0);

async function askModel({ a, b }) {
  const [earlier, later] = [a, b].map((text) => ({ text, origin: "user" }));
  const { relation, isConfirmed } =
    (await compareWithMemories(engine, later, [earlier]).catch((error) => {
      if (error.code === "suggestion_unreadable") return { relation: "unreadable" };
      throw error;
    })) ?? {};
  return {
    "first called changed": relation === "changed",
    "confirmed as changed": relation === "changed" && isConfirmed,
    "borne out by the words too":
      relation === "changed" && isConfirmed && supportsReplacement(b, a, true),
    "called the same": relation === "same",
    "merged as a repeat": relation === "same" && mayRepeat(b, a, isConfirmed),
    unreadable: relation === "unreadable",
  };
}

for (const contradicts of [true, false]) {
  for (const wording of ["close", "different"]) {
    const own = pairs.filter(
      (pair) => pair.contradicts === contradicts && pair.wording === wording,
    );
    const counts = {};
    for (const pair of own) {
      const found = {
        "flagged with no model": isLikelyContradiction(pair.a, pair.b),
        "replaced with no model": replacesStatement(pair.b, pair.a),
        "borne out if an agent claims it": supportsReplacement(pair.b, pair.a, false),
        ...(engine && (await askModel(pair))),
      };
      for (const [name, is] of Object.entries(found))
        counts[name] = (counts[name] ?? 0) + Number(is);
    }
    console.log(
      `${contradicts ? "contradicting" : "compatible"}, ${wording} wording: ${own.length} pairs`,
    );
    for (const [name, count] of Object.entries(counts)) console.log(`  ${count} ${name}`);
  }
}
