import { once } from "node:events";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";

const LIMIT = 10;

async function timed(action) {
  const start = performance.now();
  const value = await action();
  return { value, ms: performance.now() - start };
}

/** An adapter's `open` gives an empty store with `ingest`, `search` and `close`. */
async function measure(open, { project, messages, questions }) {
  const store = await open(project);
  try {
    const ingest = await timed(() => store.ingest(messages));
    // Untimed, since a server may start, or load its model, on the first question.
    await store.search({ query: "What was said first?", now: messages.at(-1).time }, LIMIT);
    const known = new Set(messages.map(({ id }) => id));
    const answers = [];
    for (const question of questions) {
      const { value, ms } = await timed(() => store.search(question, LIMIT));
      const hits = value.slice(0, LIMIT);
      const found = new Set(hits.flatMap(({ ids }) => ids));
      // A broken mapping would otherwise pass for poor recall.
      if (![...found].every((id) => known.has(id)))
        throw new Error(`A result for "${question.query}" is no message of ${project}`);
      const evidence = [...new Set(question.evidence)];
      answers.push({
        kind: question.kind,
        recall: evidence.filter((id) => found.has(id)).length / evidence.length,
        characters: hits.reduce((sum, { text }) => sum + text.length, 0),
        ms,
      });
    }
    return { messages: messages.length, ingestMs: ingest.ms, answers };
  } finally {
    await store.close();
  }
}

const [{ system, conversations, home }] = await once(process, "message");
const adapter = await import(`./systems/${system.adapter}.js`);
const open = (project) =>
  adapter.open({ ...system, project, folder: mkdtempSync(join(home, "store-")) });

// A throwaway store takes the downloads and the cold disk cache out of the timings.
const [first] = conversations;
await measure(open, { ...first, messages: first.messages.slice(0, 3), questions: [] });

const runs = [];
for (const conversation of conversations) runs.push(await measure(open, conversation));
// Waiting keeps the process alive until the parent has the whole message.
const received = once(
  process.on("message", () => {}),
  "disconnect",
);
process.send({ runs });
await received;
