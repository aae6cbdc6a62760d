// What masking hides: node bench/masking.js [--show] [FOLDER | RUNS.jsonl.gz]...
// It counts the marks in each folder's source files and in recorded runs, and --show prints each line that got one,
// to be read and labelled. Then it counts how many generated secrets are found, in each way of writing them.
import { createHash } from "node:crypto";
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";
import { admit, definePolicy, redactArguments } from "../packages/safety/dist/index.js";

const SOURCE = /\.(?:[cm]?[jt]s|py|go|rs|[ch]|[ch]pp|java|rb|p[lm]|sh|md|rst|json|ya?ml|toml|ini)$/;
const MAX_FILE_BYTES = 1_000_000;
const policy = definePolicy({ version: 1, unlisted: "client", maxResultCharacters: 1_000_000 });
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { show: { type: "boolean" } },
});

const read = async (args, text) =>
  (await admit(policy, { name: "read", arguments: args }, text)).result;

/** Each text with its place, and what is left of it. */
async function* maskFolder(folder) {
  for (const entry of readdirSync(folder, { recursive: true, withFileTypes: true })) {
    const path = join(entry.parentPath, entry.name);
    if (!entry.isFile() || !SOURCE.test(path) || statSync(path).size > MAX_FILE_BYTES) continue;
    const text = readFileSync(path, "utf8");
    yield [path, text, await read({ path }, text)];
  }
}

async function* maskRuns(file) {
  for (const line of `${gunzipSync(readFileSync(file))}`.trim().split("\n")) {
    const { id, messages } = JSON.parse(line);
    const calls = new Map();
    for (const { content, tool_calls = [], tool_call_id } of messages) {
      if (content) yield [id, content, await read(calls.get(tool_call_id), content)];
      for (const call of tool_calls) {
        const args = JSON.parse(call.function.arguments);
        calls.set(call.id, args);
        const toText = (value) =>
          Object.values(value)
            .map((one) => (typeof one === "string" ? one : JSON.stringify(one)))
            .join("\n");
        yield [id, toText(args), toText((await redactArguments(args)).value)];
      }
    }
  }
}

for (const path of positionals) {
  let [lines, marked] = [0, 0];
  for await (const [place, text, masked] of path.endsWith(".gz")
    ? maskRuns(path)
    : maskFolder(path)) {
    const before = text.split("\n");
    lines += before.length;
    if (masked === text) continue;
    const kept = new Set(before);
    const changed = masked.split("\n").filter((line) => !kept.has(line));
    marked += changed.length;
    for (const line of values.show ? changed : []) {
      const lead = line.slice(0, line.indexOf("[redacted "));
      const original = before.find((one) => one.startsWith(lead) && !masked.includes(one)) ?? line;
      console.log(
        `  ${place}: ${original.slice(Math.max(lead.length - 60, 0), lead.length + 60).trim()}`,
      );
    }
  }
  console.log(`${path}: ${marked} of ${lines} lines got a mark`);
}

const LOWER = "abcdefghijklmnopqrstuvwxyz";
const BASE62 = `${LOWER}${LOWER.toUpperCase()}0123456789`;
const ALPHABETS = [
  "0123456789abcdef",
  `${LOWER}0123456789`,
  BASE62,
  `${BASE62}+/`,
  `${BASE62}!@#%^*-_`,
];
const WAYS = [
  ["DB_PASSWORD=…"],
  ["password: …"],
  ['api_key = "…"'],
  ['{"access_token": "…"}'],
  ["token: …"],
  ["The secret is …"],
  ["SESSION_KEY=…"],
  ["SESSION_KEY=…", ".env"],
  ["MAILER=…", ".env"],
];
const SAMPLES = 2000;

/** The same secrets on every run, of 16 to 48 characters. */
function generateSecret(seed) {
  const alphabet = ALPHABETS[seed % ALPHABETS.length];
  const bytes = createHash("sha512")
    .update(`${seed}`)
    .digest()
    .subarray(0, 16 + (seed % 33));
  return [...bytes].map((byte) => alphabet[byte % alphabet.length]).join("");
}

for (const [way, path] of WAYS) {
  let found = 0;
  for (let seed = 0; seed < SAMPLES; seed += 1) {
    const secret = generateSecret(seed);
    if (!(await read({ path }, way.replace("…", secret))).includes(secret.slice(4, 12))) found += 1;
  }
  console.log(`${way}${path ? ` in ${path}` : ""}: ${((100 * found) / SAMPLES).toFixed(1)}% found`);
}
