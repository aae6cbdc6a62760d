import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { openSync, writeFileSync } from "node:fs";
import { Agent, request } from "node:http";
import { createServer } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { textOf } from "../corpus.js";

const PORTKEY = "@portkey-ai/gateway@1.15.2";
const POLICY = {
  version: 1,
  tools: { weather: { effect: "read" }, send_mail: { effect: "egress", sensitive: ["to"] } },
};

const here = (path) => fileURLToPath(new URL(path, import.meta.url));
const agent = new Agent({ keepAlive: true });

export async function chat({ url, headers }, body) {
  const sending = request(`${url}/v1/chat/completions`, {
    method: "POST",
    agent,
    headers: { "content-type": "application/json", ...headers },
  });
  const [response] = await once(sending.end(body), "response");
  const reply = await text(response);
  if (response.statusCode !== 200 || reply.includes('"keelson"'))
    throw new Error(`${url} answered ${response.statusCode}: ${reply}`);
  return reply;
}

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}

/** The upstream and each proxy, in a process of its own. Each logs to a file in `folder`. */
export async function startServers(folder, children) {
  const database = process.argv.find((one) => one.startsWith("--database="))?.replace(/^.*?=/, "");
  const env = {
    PATH: process.env.PATH,
    HOME: folder,
    KEELSON_HOME: folder,
    KEELSON_DATABASE_URL: database,
  };
  async function start(name, argsFor, headers) {
    const [port, log] = [await freePort(), openSync(join(folder, `${name}.log`), "w")];
    children.push(
      spawn(process.execPath, argsFor(port), { env, cwd: folder, stdio: ["ignore", log, log] }),
    );
    const server = { name, url: `http://127.0.0.1:${port}`, headers };
    for (let tried = 1; ; tried += 1) {
      await setTimeout(200);
      const error = await chat(
        server,
        '{"model":"text","messages":[{"role":"user","content":"Hi."}]}',
      ).then(
        () => undefined,
        (error) => error,
      );
      if (!error) return server;
      if (tried === 50) throw error;
    }
  }

  const direct = await start("direct", (port) => [here("upstream.js"), port]);
  const bare = await start("bare", (port) => [here("bare-proxy.js"), port, direct.url]);

  const bin = here("../../apps/cli/bin/keelson.js");
  writeFileSync(join(folder, "policy.yaml"), JSON.stringify(POLICY));
  const command = (...args) =>
    JSON.parse(execFileSync(process.execPath, [bin, ...args, "--json"], { env, cwd: folder }));
  const messages = Array.from({ length: 1000 }, (_, at) => ({
    id: `${at}`,
    session: "s",
    role: "user",
    time: "2026-01-01T00:00:00Z",
    content: textOf(at),
  }));
  writeFileSync(
    join(folder, "memory.jsonl"),
    messages.map((message) => JSON.stringify(message)).join("\n"),
  );
  command("import", "memory.jsonl");
  const { key } = command("key", "create", "bench");
  const keelson = await start(
    "Keelson",
    (port) => [
      bin,
      "serve",
      "--port",
      port,
      "--rate",
      "1000000000",
      "--upstream",
      `${direct.url}/v1`,
    ],
    { authorization: `Bearer ${key}` },
  );

  const others = [];
  if (process.argv.includes("--portkey")) {
    execFileSync("npm", ["install", "--prefix", folder, "--ignore-scripts", "--silent", PORTKEY]);
    const main = join(folder, "node_modules/@portkey-ai/gateway/build/start-server.js");
    const headers = {
      authorization: "Bearer none",
      "x-portkey-provider": "openai",
      "x-portkey-custom-host": `${direct.url}/v1`,
    };
    others.push(await start("Portkey", (port) => [main, `--port=${port}`, "--headless"], headers));
  }
  return { direct, bare, keelson, others };
}
