// How often `ask` answers when it can, and declines when it cannot: node bench/answers.js LOCOMO.jsonl.gz
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createKeelson } from "../packages/runtime/dist/index.js";

const corpora = `${gunzipSync(readFileSync(process.argv[2]))}`
  .trim()
  .split("\n")
  .map((line) => JSON.parse(line));
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const keelson = await createKeelson({ database: join(folder, "keelson.db"), background: false });
for (const { project, messages } of corpora) {
  const path = join(folder, `${project}.jsonl`);
  writeFileSync(path, messages.map((message) => JSON.stringify(message)).join("\n"));
  await keelson.import({ path, project });
}

const speakersOf = ({ messages }) => [...new Set(messages.map(({ name }) => name))];
const counts = {
  questions: 0,
  answered: 0,
  withEvidence: 0,
  declinedElsewhere: 0,
  declinedRenamed: 0,
};

for (const [at, own] of corpora.entries()) {
  const other = corpora[(at + 1) % corpora.length];
  const [names, otherNames] = [speakersOf(own), speakersOf(other)];
  for (const { query, now, evidence } of own.questions) {
    const ask = ({ project }, question) => keelson.ask({ project, question, now, timeZone: "UTC" });
    const { route, claims } = await ask(own, query);
    // The names alone give most wrong conversations away, so each is also asked about its own speakers.
    const renamed = query.replace(
      new RegExp(names.join("|"), "g"),
      (name) => otherNames[names.indexOf(name)],
    );

    counts.questions += 1;
    counts.answered += route !== "none";
    counts.withEvidence += claims.some(({ citations }) =>
      citations.some(({ ref }) => evidence.includes(ref)),
    );
    counts.declinedElsewhere += (await ask(other, query)).route === "none";
    counts.declinedRenamed += (await ask(other, renamed)).route === "none";
  }
}

const share = (part, whole = counts.questions) => `${((100 * part) / whole).toFixed(1)}%`;
console.log(`${counts.questions} questions.`);
console.log(
  `In their own conversation: ${share(counts.answered)} answered, and ${share(counts.withEvidence)} with a cited message that is evidence.`,
);
console.log(
  `In the next one: ${share(counts.declinedElsewhere)} declined, and ${share(counts.declinedRenamed)} with its speakers' names put in.`,
);
await keelson.close();
rmSync(folder, { recursive: true });
