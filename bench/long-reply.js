// How much memory one long streamed reply takes in the gateway. Linux only, since it reads the peak from /proc.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pipeline } from "node:stream/promises";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { freePort } from "./gateway/servers.js";

const PIECE = "lorem ipsum ".repeat(1000);
const bin = fileURLToPath(new URL("../apps/cli/bin/keelson.js", import.meta.url));

/** For each route: the events before the text, the event for a piece of it, and those after it. */
const STREAMS = {
  "chat/completions": () => [[], { choices: [{ delta: { content: PIECE } }] }, ["[DONE]"]],
  messages: () => [
    [
      { type: "message_start", message: {} },
      { type: "content_block_start", index: 0, content_block: { type: "text", text: "" } },
    ],
    { type: "content_block_delta", index: 0, delta: { type: "text_delta", text: PIECE } },
    [{ type: "message_delta", delta: { stop_reason: "end_turn" } }, { type: "message_stop" }],
  ],
  responses(pieces) {
    const content = [{ type: "output_text", text: PIECE.repeat(pieces) }];
    const output = [{ type: "message", id: "msg_1", role: "assistant", content }];
    return [
      [],
      { type: "response.output_text.delta", output_index: 0, delta: PIECE },
      [{ type: "response.completed", response: { output } }],
    ];
  },
};

const upstream = createServer(async (request, response) => {
  const pieces = Math.round(((await json(request)).megabytes * 1e6) / PIECE.length);
  const [opening, each, closing] = STREAMS[request.url.slice("/v1/".length)](pieces);
  await pipeline(function* () {
    for (const event of [...opening, ...Array(pieces).fill(each), ...closing])
      yield `data: ${event === "[DONE]" ? event : JSON.stringify(event)}\n\n`;
  }, response);
});
await once(upstream.listen(0, "127.0.0.1"), "listening");

async function measure(path, megabytes) {
  const folder = mkdtempSync(join(tmpdir(), "keelson-bench-"));
  const options = {
    env: { PATH: process.env.PATH, HOME: folder, KEELSON_HOME: folder },
    cwd: folder,
  };
  const baseUrl = `http://127.0.0.1:${upstream.address().port}/v1`;
  const providers = [{ name: "up", baseUrl, apis: ["chat", "responses", "messages"] }];
  writeFileSync(join(folder, "config.yaml"), JSON.stringify({ providers }));
  const created = execFileSync(
    process.execPath,
    [bin, "key", "create", "bench", "--json"],
    options,
  );
  const port = await freePort();
  const gateway = spawn(process.execPath, [bin, "serve", "--port", port], {
    ...options,
    stdio: "ignore",
  });
  const readPeak = () =>
    /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${gateway.pid}/status`, "utf8"))[1] / 1024;
  async function ask(size) {
    const messages = [{ role: "user", content: `Write ${size} MB.` }];
    const { body } = await fetch(`http://127.0.0.1:${port}/v1/${path}`, {
      method: "POST",
      headers: { "x-api-key": JSON.parse(created).key },
      body: JSON.stringify({ model: "m", stream: true, messages, megabytes: size }),
    });
    let bytes = 0;
    for await (const chunk of body) bytes += chunk.length;
    if (bytes < size * 0.99e6) throw new Error(`${path} gave ${bytes} bytes of ${size} MB.`);
  }
  try {
    for (let tried = 0; tried < 100; tried += 1)
      if (await fetch(`http://127.0.0.1:${port}/healthz`).catch(() => setTimeout(200))) break;
    await ask(0.012);
    const before = readPeak();
    await ask(megabytes);
    return Math.round(readPeak() - before);
  } finally {
    gateway.kill();
    await once(gateway, "exit");
    rmSync(folder, { recursive: true });
  }
}

for (const path of Object.keys(STREAMS))
  for (const megabytes of [10, 40, 100])
    console.log(`${path}, ${megabytes} MB: the peak rose by ${await measure(path, megabytes)} MiB`);
upstream.close();
