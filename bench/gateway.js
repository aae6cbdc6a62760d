// What the model proxy adds, beside a bare one in the same run:
//   node bench/gateway.js [latency|growth|throughput|streams]... [--portkey] [--database=postgres://...]
import { closeSync, fsyncSync, mkdtempSync, openSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { textOf } from "./corpus.js";
import { chat, startServers } from "./gateway/servers.js";

const [WARM_UP, ROUNDS, TURNS, STREAMS] = [1500, 1000, 200, 200];
const [CLIENTS, ROUND_MS] = [64, 5000];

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
    const told = added
      .map((time, at) => `${servers[at + 1].name} ${Number.isNaN(time) ? "fails" : ms(time)}`)
      .join(", ");
    console.log(
      `${what}: ${told}. An fsync ${ms(median(fsyncs))}. Keelson adds ${(added[1] / added[0]).toFixed(1)} times what bare does.`,
    );
  }
  closeSync(file);
}

/** Adds a reply's call to a history, with about a kilobyte as its result. */
function answerCall(messages, reply) {
  const { message } = JSON.parse(reply).choices[0];
  messages.push(message, {
    role: "tool",
    tool_call_id: message.tool_calls[0].id,
    content: [1, 2, 3].map((n) => textOf(n * TURNS + messages.length)).join(" "),
  });
}

/** Conversations that grow by a call and its result at each turn. */
async function growth({ direct, bare, keelson, others }) {
  const servers = [direct, bare, keelson, ...others];
  const turns = Array.from({ length: TURNS + 1 }, () => ({ samples: servers.map(() => []) }));
  for (let conversation = 0; conversation < 15; conversation += 1) {
    const messages = opening();
    for (const turn of turns) {
      const body = JSON.stringify({ model: "read", messages });
      turn.bytes = body.length;
      for (const [at, server] of servers.entries()) {
        const began = performance.now();
        const reply = await chat(server, body);
        turn.samples[at].push(performance.now() - began);
        if (server === keelson) answerCall(messages, reply);
      }
    }
  }
  for (const at of [2, 20, 100, TURNS]) {
    const [base, ...times] = turns[at].samples.map(median);
    const added = times.map((time) => time - base);
    const told = added.map((time, n) => `${servers[n + 1].name} ${ms(time)}`).join(", ");
    const [size, ratio] = [(turns[at].bytes / 1024).toFixed(0), (added[1] / added[0]).toFixed(1)];
    console.log(`turn ${at}, ${size} KiB: ${told}. Keelson adds ${ratio} times what bare does.`);
  }
}

/** Each client holds conversations of four turns, one after another. The servers take turns, and the first round warms them up. */
async function throughput({ bare, keelson, others }) {
  async function countPerSecond(server) {
    const began = performance.now();
    let answered = 0;
    async function converse() {
      while (performance.now() - began < ROUND_MS) {
        const messages = opening();
        for (let turn = 0; turn < 4; turn += 1) {
          answerCall(messages, await chat(server, JSON.stringify({ model: "read", messages })));
          answered += 1;
        }
      }
    }
    await Promise.all(Array.from({ length: CLIENTS }, converse));
    return (answered * 1000) / (performance.now() - began);
  }

  const servers = [bare, keelson, ...others];
  const samples = servers.map(() => []);
  for (let round = 0; round < 4; round += 1)
    for (const [at, server] of servers.entries()) samples[at].push(await countPerSecond(server));
  const rates = samples.map((all) => median(all.slice(1)));
  const told = rates.map((rate, at) => `${servers[at].name} ${rate.toFixed(0)}`).join(", ");
  console.log(
    `requests a second with ${CLIENTS} clients: ${told}. Keelson has ${(rates[1] / rates[0]).toFixed(2)} of bare's.`,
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
  const parts = { latency, growth, throughput, streams };
  const named = process.argv.filter((name) => Object.hasOwn(parts, name));
  for (const name of named.length > 0 ? named : Object.keys(parts))
    await parts[name](servers, folder);
} finally {
  for (const child of children) child.kill();
  rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
}
process.exit();
