// Hooks' and the gateway's p99 during long writes, over idle: node bench/busy.js [MESSAGES] [POSTGRES_URL] [--only WORDS] [--seconds N]
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { parseArgs, promisify } from "node:util";
import { messageOf, textOf } from "./corpus.js";
import { chat, freePort } from "./gateway/servers.js";

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: "string", default: "" }, seconds: { type: "string", default: "30" } },
});
const [size, database] = [Number(positionals[0] ?? 59_000), positionals[1]];
/** Each phase's long write is repeated until it has lasted this long, so that a quick one also gives a p99. */
const PHASE_MS = options.seconds * 1000;
const PAUSE_MS = { hook: 50, gateway: 20 };

const here = (path) => join(import.meta.dirname, path);
const bin = here("../apps/cli/bin/keelson.js");
const cwd = mkdtempSync(join(tmpdir(), "keelson-busy-"));
const env = {
  PATH: process.env.PATH,
  HOME: cwd,
  KEELSON_HOME: join(cwd, "home"),
  KEELSON_DATABASE_URL: database,
};

async function command(args, input = "") {
  const running = promisify(execFile)(process.execPath, [bin, ...args], { env, cwd });
  running.child.stdin.end(input);
  return (await running).stdout;
}

await command(["policy", "init", "--from", "coding"]);
const { key } = JSON.parse(
  await command(["key", "create", "bench", "--profile", "owner", "--json"]),
);
const port = await freePort();
const upstream = spawn(process.execPath, [here("gateway/upstream.js"), port]);
const flags = ["--port", "0", "--upstream", `http://127.0.0.1:${port}/v1`, "--log-level", "warn"];
const server = spawn(process.execPath, [bin, "serve", "--json", ...flags], {
  env,
  cwd,
  stdio: ["ignore", "pipe", "inherit"],
});
const { url } = JSON.parse((await once(server.stdout, "data"))[0]);
const headers = { authorization: `Bearer ${key}` };

async function post(path, body, more = {}) {
  const request = { method: "POST", headers: { ...headers, ...more }, body: JSON.stringify(body) };
  const response = await fetch(`${url}/v1/${path}`, request);
  if (!response.ok)
    throw new Error(`${path} answered ${response.status}: ${await response.text()}`);
  await response.text();
}

let count = 0;
const PROBES = {
  /** A call and its result in turn, in conversations of ten calls. */
  async hook(at) {
    const payload = {
      hook_event_name: at % 2 ? "PostToolUse" : "PreToolUse",
      session_id: `s${Math.floor(at / 20)}`,
      cwd,
      tool_name: "Read",
      tool_use_id: `t${at >> 1}`,
      tool_input: { file_path: join(cwd, `${at >> 1}.md`) },
      tool_response: at % 2 ? { file: { content: textOf(at) } } : undefined,
    };
    await command(["hook", "claude-code"], JSON.stringify(payload));
  },
  gateway(at) {
    const messages = [{ role: "user", content: `${textOf(at)} (${at})` }];
    return chat({ url, headers }, JSON.stringify({ model: "text", user: `u${at}`, messages }));
  },
};
const sent = { hook: 0, gateway: 0 };

/** Probes both while `work` runs. A probe that fails ends the benchmark. */
async function measure(work, forMs = PHASE_MS) {
  let isOver = false;
  async function probe(name) {
    const times = [];
    while (!isOver) {
      const began = performance.now();
      await PROBES[name](sent[name]++);
      times.push(performance.now() - began);
      await setTimeout(PAUSE_MS[name]);
    }
    times.sort((a, b) => a - b);
    return { p99: times[Math.floor(times.length * 0.99)], samples: times.length };
  }
  async function repeatWork() {
    for (const end = performance.now() + forMs; performance.now() < end; ) await work();
    isOver = true;
  }
  const [hook, gateway] = await Promise.all([probe("hook"), probe("gateway"), repeatWork()]);
  return { hook, gateway };
}

/** The next `size` messages, so that each import is all new. */
const listMessages = () => Array.from({ length: size }, () => messageOf(count++));
let redacted = 0;
const nextRedaction = () => ({ endUser: `u${redacted++}`, reason: "Asked for." });

const PHASES = {
  "an import by the command": async () => {
    writeFileSync(join(cwd, "import.jsonl"), files.shift() ?? toFile(listMessages()));
    await command(["import", "import.jsonl"]);
  },
  "a redaction by the command": () => {
    const { endUser, reason } = nextRedaction();
    return command(["redact", "--end-user", endUser, "--reason", reason, "--yes"]);
  },
  "a redaction through the gateway": () => post("redact", { ...nextRedaction(), confirm: true }),
  // `import` reads a local file and has no route, so this is how an app imports through a gateway.
  "an import through the gateway": async () => {
    for (let done = 0; done < size; done += 1000) {
      const messages = [];
      while (messages.length < Math.min(1000, size - done)) {
        const { id, role, content } = messageOf(count++);
        // Building a request must not hold up this process's probes.
        if (messages.push({ id, role, content }) % 25 === 0) await setTimeout(0);
      }
      await post("messages/add", { conversation: `c${count}`, messages });
    }
  },
};
const toFile = (messages) => messages.map((one) => JSON.stringify(one)).join("\n");
const files = Array.from({ length: Math.ceil(20_000 / size) }, () => toFile(listMessages()));

const chosen = Object.entries(PHASES).filter(([name]) => name.includes(options.only));

try {
  if (chosen.length === 0) throw new Error(`--only must be in one of: ${Object.keys(PHASES)}.`);
  // A redaction's work follows the size of the store.
  if (chosen[0][0].includes("redaction")) await PHASES["an import by the command"]();
  await measure(() => setTimeout(1000), Math.min(PHASE_MS, 10_000));
  const idle = await measure(() => setTimeout(1000));
  const describe = (phase) =>
    Object.entries(phase)
      .map(
        ([name, { p99, samples }]) =>
          `${name} ${p99.toFixed(0)} ms of ${samples}, ${(p99 / idle[name].p99).toFixed(1)} times idle`,
      )
      .join("; ");
  console.log(`p99 when idle: ${describe(idle)}`);
  for (const [name, work] of chosen)
    console.log(`p99 during ${name}: ${describe(await measure(work))}`);
  if (!database) {
    await setTimeout(3000);
    const bytes = statSync(join(env.KEELSON_HOME, "keelson.db-wal")).size;
    console.log(`The write-ahead log afterwards: ${(bytes / 2 ** 20).toFixed(1)} MiB`);
  }
} finally {
  for (const child of [upstream, server]) child.kill("SIGKILL");
  rmSync(cwd, { recursive: true });
}
