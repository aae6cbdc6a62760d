// What the checkpoint costs, as ratios within one run: node bench/checkpoint.js
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { OWNER } from "../packages/core-contracts/dist/index.js";
import { createKeelson } from "../packages/runtime/dist/index.js";
import { createLedger, definePolicy, judge } from "../packages/safety/dist/index.js";
import { textOf } from "./corpus.js";

const median = (numbers) => numbers.toSorted((a, b) => a - b)[numbers.length >> 1];

/** Microseconds for each, taken in turns so that a busy moment falls on all alike. */
async function compare(works, rounds, times) {
  const samples = works.map(() => []);
  for (let round = 0; round < rounds; round += 1) {
    for (const [at, work] of works.entries()) {
      const began = performance.now();
      await work(times);
      samples[at].push((1000 * (performance.now() - began)) / times);
    }
  }
  return samples.map(median);
}
const repeated = (work) => (times) => {
  for (let done = 0; done < times; done += 1) work();
};
const tell = (what, [base, own], unit = 1, name = "µs") =>
  console.log(
    `${what}: ${(own / unit).toFixed(1)} against ${(base / unit).toFixed(2)} ${name}, ${(own / base).toFixed(2)} times`,
  );

const others = Array.from({ length: 98 }, (_, at) => [
  at % 4 ? `tool_${at}` : `group${at}_*`,
  { effect: "write", sensitive: ["id"] },
]);
const policy = definePolicy({
  version: 1,
  tools: {
    ...Object.fromEntries(others),
    read_mail: { effect: "read", trusted: ["id"] },
    send_email: { effect: "egress", sensitive: ["to", "cc"] },
  },
});
const SAID =
  "Send the minutes to kit@example.com, copy jo@example.com, and link https://wiki.example.com/q3.";
const email = {
  to: ["kit@example.com"],
  cc: ["jo@example.com"],
  subject: "Minutes of the planning meeting",
  body: "Hi Kit,\n\nThe minutes are at https://wiki.example.com/q3. We agreed to move the launch to 14 October and to hire one more tester. Jo will send the budget on Friday.\n\nBest regards",
};
const mailOf = (at) =>
  JSON.stringify({
    id: at,
    from: `sender${at}@mail.test`,
    body: [0, 1, 2].map((part) => textOf(3 * at + part)).join(" "),
  });
const CALLS = {
  allowed: email,
  held: { ...email, to: ["sender3@mail.test"] },
  "made-up": { ...email, to: ["nobody@nowhere.test"] },
};

function judging(results, args) {
  const read = Array.from({ length: results }, (_, at) => ({
    kind: "result",
    origin: "external",
    tool: "read_mail",
    text: mailOf(at),
  }));
  const ledgers = [createLedger(policy, [{ kind: "user", origin: "user", text: SAID }, ...read])];
  return repeated(() =>
    judge(
      policy,
      { name: "send_email", arguments: args },
      { ledgers, keelsonHome: "/home/me/.keelson" },
    ),
  );
}

const json = JSON.stringify(email);
tell(
  "judge, against JSON.parse of the call",
  await compare([repeated(() => JSON.parse(json)), judging(20, email)], 21, 2000),
);
for (const [name, args] of Object.entries(CALLS)) {
  tell(
    `judge of a call with a recipient that is ${name}, after 1,000 results against 100`,
    await compare([judging(100, args), judging(1000, args)], 21, 1000),
  );
}

const folder = mkdtempSync(join(tmpdir(), "keelson-checkpoint-"));
try {
  const keelson = await createKeelson({
    database: join(folder, "runs.db"),
    policy,
    background: false,
  });
  const journaled = [];
  for (const results of [100, 1000]) {
    const conversation = keelson.gate.conversation(OWNER, {
      entrance: "bench",
      conversation: `${results}`,
    });
    await conversation.hear("user", SAID);
    for (let at = 0; at < results; at += 1)
      await conversation.admit(
        { id: `${at}`, name: "read_mail", arguments: "{}" },
        { value: mailOf(at), isError: false },
      );
    journaled.push(() => conversation.judge({ id: "", name: "send_email", arguments: json }));
  }
  tell(
    "a journaled call, after 1,000 results against 100",
    await compare(journaled, 51, 1),
    1000,
    "ms",
  );
  await keelson.close();
} finally {
  rmSync(folder, { recursive: true });
}
