// Asks the made-up corpus its questions, for scale.js: time-recall.js DATABASE SIZE text|embed|hybrid|customer|add-customers
import { OWNER } from "../packages/core-contracts/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { messageOf, questionsFor, seeded } from "./corpus.js";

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
  ...(["embed", "hybrid"].includes(mode) && { embedder }),
});
const actFor = (endUser) => keelson.as({ ...OWNER, onBehalfOf: { endUser } });

if (mode === "embed") await keelson.embed();
else if (mode === "add-customers") {
  for (let customer = 0; customer < 50; customer += 1) {
    const messages = Array.from({ length: 100 }, (_, at) => {
      const { role, content } = messageOf(-1000 - customer * 100 - at);
      return { role, content };
    });
    const conversation = `c${customer}`;
    await actFor(`u${customer}`).messagesAdd({ conversation, messages, project: "bench" });
  }
} else {
  const asker = mode === "customer" ? actFor("u1") : keelson;
  const questions = questionsFor(Number(size), 300);
  const times = [];
  let found = 0;
  for (const { query, wanted } of questions) {
    const began = performance.now();
    const { results } = await asker.recall({ query, project: "bench" });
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
