// What the prompt hook adds, over recorded sessions replayed in order: node bench/glance.js RUNS.jsonl.gz [FROM [TO]]
// A line of the file is a run with its `time`. Runs before FROM only fill the memory. Nothing in the file is run.
// It prints a line of JSON for each addition, to be labelled, and then the counts.
// The team's memories, stored before the first run, and the planted cases, stored after the last, are model-written.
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
  const note = ({ text, ruleIds = [] }) => {
    for (const id of [...listShownIds(text), ...ruleIds]) shown[id] = new Date(now).toISOString();
  };
  note(await keelson.resume());
  for (const { content: prompt } of messages.filter(({ role }) => role === "user")) {
    const { text } = await keelson.glance({ prompt, conversation, shown });
    note({ text });
    const added = text.split("\n").filter((line) => line.startsWith("- "));
    counts.prompts += 1;
    counts.additions += Math.sign(added.length);
    counts.items += added.length;
    if (text) console.log(JSON.stringify({ conversation, prompt, added }));
  }
}

const readCases = (name) => parseLines(readFileSync(new URL(name, import.meta.url)));

async function store(cases) {
  for (const [at, { type, role, text }] of cases.entries()) {
    if (type) await keelson.remember({ type, text });
    else
      await keelson.messagesAdd({
        conversation: `planted-${at}`,
        messages: [{ role, content: text }],
      });
  }
  await keelson.learn();
}

/** Types the prompt that each case plainly bears on, and lists the prompts that did not get it. */
async function probe(cases) {
  const missed = [];
  for (const { text, prompt } of cases)
    if (!(await keelson.glance({ prompt })).text.includes(text.slice(-25))) missed.push(prompt);
  return { cases: cases.length, found: cases.length - missed.length, missed };
}

try {
  const [team, planted] = ["team-memories.jsonl", "planted.jsonl"].map(readCases);
  now = Date.parse(runs[0].time) - 86_400_000;
  await store(team);
  for (const [at, run] of runs.slice(0, to).entries()) {
    now = Date.parse(run.time);
    const messages = listMessages(run);
    if (at >= from) await replayPrompts(run.id, messages);
    if (messages.length > 0) await keelson.messagesAdd({ conversation: run.id, messages });
    await keelson.learn();
  }
  const ofTeam = await probe(team);
  await store(planted);
  console.log(JSON.stringify({ ...counts, team: ofTeam, planted: await probe(planted) }));
} finally {
  await keelson.close();
  rmSync(folder, { recursive: true });
}
