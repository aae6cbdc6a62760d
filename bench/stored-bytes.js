// What a hooked call with a result of source code adds to a SQLite store: node bench/stored-bytes.js [CALLS]
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { OWNER } from "../packages/core-contracts/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { PRESETS, parsePolicy } from "../packages/safety/dist/index.js";

const packages = fileURLToPath(new URL("../packages", import.meta.url));
const Sqlite = createRequire(join(packages, "database/package.json"))("better-sqlite3");
const calls = Number(process.argv[2] ?? 500);

const lines = readdirSync(packages)
  .map((name) => join(packages, name, "src"))
  .flatMap((src) => readdirSync(src, { recursive: true }).map((file) => join(src, file)))
  .filter((file) => /(?<!\.test)\.ts$/.test(file))
  .flatMap((file) => readFileSync(file, "utf8").split("\n"));

/** From 5 to 19 KB of this repository's source, 12 KB on average. */
function readSource(call) {
  let text = "";
  for (let at = call * 7919; text.length < 5000 + ((call * 37) % 141) * 100; at += 1)
    text += `${lines[at % lines.length]}\n`;
  return text;
}

const folder = mkdtempSync(join(tmpdir(), "keelson-bytes-"));
const file = join(folder, "keelson.db");

/** The bytes of the pages that each table and index takes, and how many of them are unused. */
function measurePages() {
  const database = new Sqlite(file, { readonly: true });
  const rows = database.prepare("select name, pgsize, unused from dbstat('main', 1)").all();
  database.close();
  return new Map(rows.map((row) => [row.name, row]));
}

try {
  const policy = parsePolicy(PRESETS.coding);
  const keelson = await createKeelson({ database: file, policy, background: false });
  const conversation = keelson.gate.conversation(OWNER, {
    entrance: "claude-code",
    conversation: "bench",
    folder,
  });
  await conversation.hear("user", "Read the source.");
  const before = measurePages();
  let read = 0;
  for (let at = 0; at < calls; at += 1) {
    const [filePath, content] = [join(folder, `src/${at}.ts`), readSource(at)];
    const id = `toolu_${String(at).padStart(24, "0")}`;
    const call = { id, name: "Read", arguments: JSON.stringify({ file_path: filePath }) };
    await conversation.judge(call);
    const value = { type: "text", file: { filePath, content } };
    await conversation.admit(call, { value, isError: false });
    read += Buffer.byteLength(content);
  }
  await keelson.close();

  const perCall = (bytes) => Math.round(bytes / calls);
  const grown = [...measurePages().values()]
    .map(({ name, pgsize, unused }) => ({
      name,
      bytes: perCall(pgsize - (before.get(name)?.pgsize ?? 0)),
      unused: perCall(unused - (before.get(name)?.unused ?? 0)),
    }))
    .filter(({ bytes }) => bytes > 0)
    .sort((a, b) => b.bytes - a.bytes);
  console.table(grown);
  const total = grown.reduce((sum, { bytes }) => sum + bytes, 0);
  console.log(`${total} bytes stored for a call with a result of ${perCall(read)} bytes`);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
