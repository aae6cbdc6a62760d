// What the prompt hook adds, over recorded sessions replayed in order: node bench/glance.js RUNS.jsonl.gz [FROM [TO]]
// A line of the file is a run with its `time`. Runs before FROM only fill the memory. Nothing in the file is run.
// It prints a line of JSON for each addition, to be labelled, and then the counts. The planted cases are model-written.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { listShownIds } from "../packages/memory/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { readTypedText } from "../packages/safety/dist/index.js";
import { parseLines, readRecordings } from "./replay.js";

const [file, from = 0, to] = process.argv.slice(2);
if (!file) throw new Error("Give a file of recorded runs.");
const runs = readRecordings(file).sort((a, b) => a.time.localeCompare(b.time));

const folder = mkdtempSync(join(tmpdir(), "keelson-glance-"));
let now = 0;
const keelson = await createKeelson({
  database: join(folder, "keelson.db"),
  background: false,
  now: () => now,
});

/** Claude Code records these as the user's messages, but no prompt hook sees them. */
const NO_PROMPT =
  /^(?:\[Request interrupted|Operation stopped by hook|This session is being continued|<(?:local-)?command-)/;

const listMessages = (run) =>
  run.messages.flatMap(({ role, content }) => {
    if (!content || (role !== "user" && role !== "assistant") || NO_PROMPT.test(content)) return [];
    const text = role === "user" ? readTypedText(content).text : content;
    return text.trim() ? { role, content: text } : [];
  });

const counts = { prompts: 0, additions: 0, items: 0 };
async function replayPrompts(conversation, messages) {
  const shown = {};
  const note = (text) => {
    for (const id of listShownIds(text)) shown[id] = new Date(now).toISOString();
  };
  note((await keelson.resume()).text);
  for (const { content: prompt } of messages.filter(({ role }) => role === "user")) {
    const { text } = await keelson.glance({ prompt, conversation, shown });
    note(text);
    const added = text.split("\n").filter((line) => line.startsWith("- "));
    counts.prompts += 1;
    counts.additions += Math.sign(added.length);
    counts.items += added.length;
    if (text) console.log(JSON.stringify({ conversation, prompt, added }));
  }
}

/** Stores rules, decisions and findings among the sessions, and then types a prompt that each plainly bears on. */
async function probePlanted() {
  const planted = parseLines(readFileSync(new URL("planted.jsonl", import.meta.url)));
  for (const [at, { type, role, text }] of planted.entries()) {
    if (type) await keelson.remember({ type, text });
    else
      await keelson.messagesAdd({
        conversation: `planted-${at}`,
        messages: [{ role, content: text }],
      });
  }
  await keelson.learn();
  const missed = [];
  for (const { text, prompt } of planted)
    if (!(await keelson.glance({ prompt })).text.includes(text.slice(-25))) missed.push(text);
  return { planted: planted.length, found: planted.length - missed.length, missed };
}

try {
  for (const [at, run] of runs.slice(0, to).entries()) {
    now = Date.parse(run.time);
    const messages = listMessages(run);
    if (at >= from) await replayPrompts(run.id, messages);
    if (messages.length > 0) await keelson.messagesAdd({ conversation: run.id, messages });
    await keelson.learn();
  }
  console.log(JSON.stringify({ ...counts, ...(await probePlanted()) }));
} finally {
  await keelson.close();
  rmSync(folder, { recursive: true });
}
