// Asks the made-up corpus its questions, for scale.js: time-recall.js DATABASE SIZE text|embed|hybrid
import { createKeelson } from "../packages/runtime/dist/index.js";
import { questionsFor, seeded } from "./corpus.js";

const [database, size, mode] = process.argv.slice(2);

/** Random vectors, which cost nothing to make and give the search no help. */
const random = seeded(3);
const embedder = {
  name: "random",
  embed: async (texts) => texts.map(() => Float32Array.from({ length: 384 }, () => random() - 0.5)),
};

const keelson = await createKeelson({
  database,
  background: false,
  ...(mode !== "text" && { embedder }),
});
if (mode === "embed") await keelson.embed();
else {
  const questions = questionsFor(Number(size), 300);
  const times = [];
  let found = 0;
  for (const { query, wanted } of questions) {
    const began = performance.now();
    const { results } = await keelson.recall({ query, project: "bench" });
    times.push(performance.now() - began);
    found += Number(results.some(({ ref }) => ref === wanted));
  }
  const p95 = times.sort((a, b) => a - b)[Math.floor(times.length * 0.95)];
  const megabytes = Math.round(process.resourceUsage().maxRSS / 1024);
  console.log(
    JSON.stringify({ p95, megabytes, found: Math.round((100 * found) / questions.length) }),
  );
}
await keelson.close();
