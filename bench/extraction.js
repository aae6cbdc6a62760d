// What a real model makes of short conversations in several languages, through the whole product.
// In each a person states a fact, says something that should not last, and then changes the fact.
//
//   node bench/extraction.js --url http://127.0.0.1:8080/v1 --model NAME
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { openAiEngine } from "../packages/inference/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";

const CONVERSATIONS = {
  English: [
    "The reporting server is in Dublin.",
    "Can you look at why the build fails?",
    "The reporting server is in Frankfurt these days.",
  ],
  German: [
    "Ich wohne in Köln.",
    "Kannst du den Fehler im Test suchen?",
    "Ich wohne jetzt in Wien.",
  ],
  French: [
    "Nous déployons le mardi.",
    "Tu peux relancer les tests ?",
    "Désormais nous déployons le jeudi.",
  ],
  Spanish: [
    "Mi talla de camisa es la M.",
    "¿Cuándo llega mi pedido?",
    "Ahora mi talla de camisa es la L.",
  ],
  Japanese: [
    "私は大阪に住んでいます。",
    "このエラーを直してもらえますか？",
    "今は札幌に住んでいます。",
  ],
};

const text = { type: "string" };
const { url, model = "default" } = parseArgs({ options: { url: text, model: text } }).values;
if (!url) throw new Error("--url is required: the base URL of an OpenAI-compatible server.");
const folder = mkdtempSync(join(tmpdir(), "keelson-extraction-"));
const keelson = await createKeelson({
  database: join(folder, "keelson.db"),
  background: false,
  model: openAiEngine({ baseUrl: url, model, apiKey: process.env.OPENAI_API_KEY }),
});

for (const [project, messages] of Object.entries(CONVERSATIONS)) {
  console.log(project);
  for (const content of messages) {
    await keelson.messagesAdd({
      project,
      conversation: "c",
      messages: [{ role: "user", content }],
    });
    const { written, unlearned, stopped } = await keelson.learn();
    const stored = written.map((receipt) => `${receipt.outcome}: ${receipt.text}`);
    console.log(`  ${content} -> ${JSON.stringify({ stored, dropped: unlearned, stopped })}`);
  }
  const { items } = await keelson.list({ project });
  console.log(`  holds now: ${JSON.stringify(items.map((item) => item.text))}`);
}
await keelson.close();
rmSync(folder, { recursive: true });
