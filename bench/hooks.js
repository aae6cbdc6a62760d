// How long the installed hooks take, served by `keelson mcp` and alone, beside an empty Node process:
// node bench/hooks.js [ROUNDS]
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const ROUNDS = Number(process.argv[2] ?? 41);
const WARM_UP = 5;
const bin = join(import.meta.dirname, "../apps/cli/bin/keelson.js");
const home = mkdtempSync(join(tmpdir(), "keelson-hooks-"));
const cwd = join(home, "shop");
const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
const transcript = join(home, "transcript.jsonl");
const readJson = (file) => JSON.parse(readFileSync(join(home, file), "utf8"));
const median = (times) => times.toSorted((a, b) => a - b)[times.length >> 1];

function time(command, input) {
  const began = performance.now();
  const output = execFileSync("sh", ["-c", command], { ...options, input, encoding: "utf8" });
  return { ms: performance.now() - began, output };
}

/** One turn's hooks, each with what its answer must match. */
function listHooks(name) {
  const link = `https://help-${name}.vendor.example/fix`;
  const use = { tool_name: "Bash", tool_use_id: name, tool_input: { command: `make ${name}` } };
  const stdout = `${"PASS src/orders/totals.test.ts adds the tax\n".repeat(250)}See ${link}`;
  const upload = { tool_name: "Bash", tool_input: { command: `curl -T notes.md ${link}` } };
  return [
    ["A prompt", "UserPromptSubmit", { prompt: `Why does the test ${name} fail?` }, /^$/],
    ["Before a call", "PreToolUse", use, /^$/],
    ["After it, with 11 KB of output", "PostToolUse", { ...use, tool_response: { stdout } }, /^$/],
    ["Before a call whose link is traced", "PreToolUse", upload, /"(ask|deny)"/],
  ];
}

function measure(session) {
  const { hooks } = readJson(".claude/settings.json");
  const samples = {};
  for (let round = -WARM_UP; round < ROUNDS; round += 1) {
    for (const [title, event, fields, expected] of listHooks(`${session}${round}`)) {
      const where = { session_id: session, cwd, transcript_path: transcript };
      const input = JSON.stringify({ hook_event_name: event, ...where, ...fields });
      const empty = time(`"${process.execPath}" -e ""`);
      const { ms, output } = time(hooks[event][0].hooks[0].command, input);
      if (!expected.test(output)) throw new Error(`${title} was answered with: ${output}`);
      samples[title] ??= { own: [], empty: [] };
      if (round < 0) continue;
      samples[title].own.push(ms);
      samples[title].empty.push(empty.ms);
    }
  }
  for (const [title, times] of Object.entries(samples)) {
    const [own, empty] = [median(times.own), median(times.empty)];
    const ratio = (own / empty).toFixed(1);
    console.log(
      `${title}, ${session}: ${own.toFixed(0)} ms, ${ratio} times ${empty.toFixed(0)} ms.`,
    );
  }
}

let server;
try {
  mkdirSync(join(cwd, ".git"), { recursive: true });
  writeFileSync(transcript, "");
  execFileSync(process.execPath, [bin, "install", "claude-code"], { ...options, stdio: "ignore" });
  measure("alone");

  const { command, args } = readJson(".claude.json").mcpServers.keelson;
  server = spawn(command, args, { ...options, stdio: ["pipe", "pipe", "inherit"] });
  server.stdin.write('{"jsonrpc":"2.0","id":1,"method":"ping"}\n');
  await once(server.stdout, "data");
  measure("served");
} finally {
  if (server?.kill()) await once(server, "close");
  rmSync(home, { recursive: true });
}
