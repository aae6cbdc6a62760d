import { fork } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { readCases } from "./cases.js";
import { install } from "./install.js";
import { report } from "./report.js";

const SYSTEMS = [
  { name: "Keelson, no model", adapter: "keelson", embeddings: false },
  { name: "Keelson, local embeddings", adapter: "keelson", embeddings: true },
  { name: "Alice sources, no model", adapter: "alice", store: "sources", embeddings: false },
  { name: "Alice sources, local embeddings", adapter: "alice", store: "sources", embeddings: true },
  { name: "Alice facts, no model", adapter: "alice", store: "facts", embeddings: false },
  { name: "Alice facts, local embeddings", adapter: "alice", store: "facts", embeddings: true },
  { name: "Mem0, local embeddings", adapter: "mem0" },
];

/** The user's own settings could point a system at a real store or a paid service. */
function environment(home) {
  const inherited = Object.entries(process.env).filter(
    ([name]) => name === "KEELSON_COMMAND" || !/^(KEELSON|ALICE|MEM0|OPENAI|XDG)/.test(name),
  );
  return {
    // Keelson installs its engine with npm, which needs the user's settings.
    npm_config_userconfig: join(homedir(), ".npmrc"),
    ...Object.fromEntries(inherited),
    HOME: home,
    USERPROFILE: home,
    XDG_CACHE_HOME: resolve(process.env.XDG_CACHE_HOME || join(homedir(), ".cache")),
    MEM0_TELEMETRY: "false",
  };
}

/** A process each, so that no system inherits another's heap or threads. */
async function measureApart(system, conversations) {
  const home = mkdtempSync(join(tmpdir(), "keelson-peers-"));
  try {
    const child = fork(new URL("measure.js", import.meta.url), {
      env: environment(home),
      stdio: ["ignore", 2, 2, "ipc"],
    });
    let measured;
    child.once("message", (message) => {
      measured = message;
      child.disconnect();
    });
    child.send({ system, conversations, home });
    await once(child, "exit");
    if (!measured) throw new Error(`${system.name} failed`);
    return { name: system.name, ...measured };
  } finally {
    rmSync(home, { recursive: true, force: true });
  }
}

const { values, positionals } = parseArgs({
  options: { first: { type: "string" } },
  allowPositionals: true,
});
if (positionals.length !== 1 || !/^[1-9]\d*$/.test(values.first ?? "1")) {
  console.error("Usage: node bench/peers/run.js CASES.jsonl.gz [--first N]");
  process.exit(2);
}

const conversations = readCases(positionals[0]).slice(0, Number(values.first ?? Infinity));
const versions = install();
const results = [];
for (const system of SYSTEMS) {
  console.error(`Measuring ${system.name}`);
  results.push(await measureApart(system, conversations));
}
console.log(report(results, versions));
