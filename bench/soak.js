// Whether a gateway's memory stays flat under mixed work: node bench/soak.js [MINUTES] [POSTGRES_URL]
import { execFileSync, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { freePort } from "./gateway/servers.js";
import { mixFor } from "./soak/mix.js";

const CLIENTS = 8;
const [minutes = 10, database] = process.argv.slice(2);
const here = (path) => join(import.meta.dirname, path);
const bin = here("../apps/cli/bin/keelson.js");
const mib = (bytes) => (bytes / 2 ** 20).toFixed(1);

const cwd = mkdtempSync(join(tmpdir(), "keelson-soak-"));
const env = {
  PATH: process.env.PATH,
  HOME: cwd,
  KEELSON_HOME: cwd,
  KEELSON_DATABASE_URL: database,
};
const tools = { weather: { effect: "read" }, send_mail: { effect: "egress", verdict: "ask" } };
writeFileSync(join(cwd, "policy.yaml"), JSON.stringify({ version: 1, tools }));
const creating = [bin, "key", "create", "soak", "--profile", "owner", "--json"];
const { key } = JSON.parse(execFileSync(process.execPath, creating, { env, cwd }));

const port = await freePort();
const upstream = spawn(process.execPath, [here("gateway/upstream.js"), port]);
const flags = ["--port", "0", "--upstream", `http://127.0.0.1:${port}/v1`, "--log-level", "warn"];
const gateway = fork(bin, ["serve", "--json", ...flags], {
  env,
  cwd,
  execArgv: ["--expose-gc", "--import", here("soak/probe.js")],
  stdio: ["ignore", "pipe", "inherit", "ipc"],
});

try {
  const { url } = JSON.parse((await once(gateway.stdout, "data"))[0]);
  const mix = mixFor(url, key);
  const samples = [];
  let rounds = 0;
  for (let minute = 1; minute <= minutes; minute += 1) {
    const end = performance.now() + 60_000;
    const client = async () => {
      while (performance.now() < end) await mix.round(++rounds);
    };
    await Promise.all(Array.from({ length: CLIENTS }, client));
    gateway.send("measure");
    const [{ heapUsed, rss, handles }] = await once(gateway, "message");
    samples.push({ heapUsed, rss });
    console.log(
      `Minute ${minute}: ${mix.requests()} requests, heap ${mib(heapUsed)} MiB, resident ${mib(rss)} MiB, ${handles} handles.`,
    );
  }
  const [half, last] = [samples[(samples.length - 1) >> 1], samples.at(-1)];
  console.log(
    `The end against half way: heap ${(last.heapUsed / half.heapUsed).toFixed(2)}, resident ${(last.rss / half.rss).toFixed(2)}.`,
  );
} finally {
  for (const child of [upstream, gateway]) child.kill("SIGKILL");
  rmSync(cwd, { recursive: true });
}
