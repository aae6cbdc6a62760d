// Whether recall leads with the rule that holds now: node bench/current.js DIALOGUES.jsonl.gz
// A question names the session that set the `current` rule, those that said the `same`, and the `stale` ones.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { readRecordings } from "./replay.js";

const dialogues = readRecordings(process.argv[2]);
const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
const keelson = await createKeelson({ database: join(folder, "keelson.db"), background: false });
const path = join(folder, "messages.jsonl");
const lines = dialogues.flatMap(({ project, messages }) =>
  messages.map((message) => JSON.stringify({ ...message, project })),
);
writeFileSync(path, lines.join("\n"));
await keelson.import({ path });

const counts = { questions: 0, isAhead: 0, isFirst: 0 };
for (const { project, messages, questions } of dialogues) {
  const sessions = new Map(messages.map(({ id, session }) => [id, session]));
  for (const { query, now, current, same, stale } of questions) {
    const { results } = await keelson.recall({ project, query, now, limit: 5 });
    const found = results.map(({ ref }) => sessions.get(ref));
    const holds = (session) => session === current || same.includes(session);
    counts.questions += 1;
    counts.isAhead += Number(holds(found.find((one) => holds(one) || stale.includes(one))));
    counts.isFirst += Number(holds(found[0]));
  }
}
await keelson.close();
rmSync(folder, { recursive: true });

const formatShare = (count) => `${((100 * count) / counts.questions).toFixed(1)}%`;
console.log(`Of ${counts.questions} questions, the current rule's session is`);
console.log(
  `  ahead of every stale one, in the first five results: ${formatShare(counts.isAhead)}`,
);
console.log(`  the very first result: ${formatShare(counts.isFirst)}`);
