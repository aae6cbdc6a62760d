// What the model proxy adds, beside a bare one in the same run: node bench/gateway.js [--portkey]
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { textOf } from "./corpus.js";
import { chat, startServers } from "./gateway/servers.js";

const [WARM_UP, ROUNDS, TURNS, STREAMS] = [1500, 1000, 200, 200];

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];
const ms = (value) => `${value.toFixed(2)} ms`;
async function timed(work) {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

let conversations = 0;
function opening() {
  conversations += 1;
  return [
    { role: "system", content: "You help with the weather and the mail." },
    {
      role: "user",
      content: `Mail the weather to kit@example.com. ${textOf(conversations)} (${conversations})`,
    },
  ];
}

/** Each request opens a conversation, so all of it is journaled. The servers take turns, so that a busy moment falls on all alike. */
async function latency({ direct, bare, keelson, others }, folder) {
  const file = openSync(join(folder, "fsync"), "w");
  const page = Buffer.alloc(4096, 1);
  const servers = [direct, bare, keelson, ...others];

  for (const [what, fields] of [
    ["text", { model: "text" }],
    ["text, streamed", { model: "text", stream: true }],
    ["a read", { model: "read" }],
    ["a mail, whose address is traced", { model: "mail" }],
  ]) {
    const [samples, fsyncs] = [servers.map(() => []), []];
    for (let round = 0; round < WARM_UP + ROUNDS; round += 1) {
      const body = JSON.stringify({ ...fields, messages: opening() });
      for (const [at, server] of servers.entries())
        samples[at].push(
          await timed(() => chat(server, body)).catch(
            server === keelson ? undefined : () => Number.NaN,
          ),
        );
      writeSync(file, page, 0, page.length, 0);
      fsyncs.push(await timed(() => fsyncSync(file)));
    }
    const [base, ...times] = samples.map((all) => median(all.slice(WARM_UP)));
    const added = times.map((time) => time - base);
    const allowed = 5 * added[0] + 2 * median(fsyncs);
    const told = added
      .map((time, at) => `${servers[at + 1].name} ${Number.isNaN(time) ? "fails" : ms(time)}`)
      .join(", ");
    console.log(
      `${what}: ${told}. An fsync ${ms(median(fsyncs))}, so ${(added[1] / allowed).toFixed(2)} of five bare proxies and two fsyncs.`,
    );
  }
  closeSync(file);
}

/** Conversations that grow by a call and its result at each turn. */
async function growth({ direct, keelson }) {
  const turns = Array.from({ length: TURNS + 1 }, () => ({ added: [], bytes: 0 }));
  for (let conversation = 0; conversation < 15; conversation += 1) {
    const messages = opening();
    for (const [at, turn] of turns.entries()) {
      const body = JSON.stringify({ model: "read", messages });
      let reply;
      const time = await timed(async () => {
        reply = await chat(keelson, body);
      });
      turn.added.push(time - (await timed(() => chat(direct, body))));
      turn.bytes = body.length;
      const { message } = JSON.parse(reply).choices[0];
      messages.push(message, {
        role: "tool",
        tool_call_id: message.tool_calls[0].id,
        content: [1, 2, 3].map((n) => textOf(n * TURNS + at)).join(" "),
      });
    }
  }
  for (const at of [2, 20, 100, TURNS])
    console.log(
      `turn ${at}: ${(turns[at].bytes / 1024).toFixed(0)} KiB, ${ms(median(turns[at].added))} added`,
    );
}

/** Waves of streams that last ten seconds, at twenty events a second each. */
async function streams({ keelson }) {
  async function resident() {
    const metrics = await (await fetch(`${keelson.url}/metrics`, keelson)).text();
    return Math.round(/^process_resident_memory_bytes (\d+)/m.exec(metrics)[1] / 2 ** 20);
  }
  const sizes = [];
  for (let wave = 0; wave < 20; wave += 1) {
    const replies = Array.from({ length: STREAMS }, () =>
      chat(keelson, JSON.stringify({ model: "slow", stream: true, messages: opening() })),
    );
    sizes.push(await setTimeout(8000).then(resident));
    for (const reply of await Promise.all(replies))
      if (reply.split("It rains").length !== 201) throw new Error("A stream lost events.");
  }
  console.log(`${STREAMS} streams at once, resident MiB in each wave: ${sizes.join(", ")}`);
}

const [folder, children] = [mkdtempSync(join(tmpdir(), "keelson-bench-")), []];
try {
  const servers = await startServers(folder, children);
  const parts = { latency, growth, streams };
  const named = process.argv.filter((name) => Object.hasOwn(parts, name));
  for (const name of named.length > 0 ? named : Object.keys(parts))
    await parts[name](servers, folder);
} finally {
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
process.exit();
