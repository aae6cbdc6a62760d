import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { OWNER } from "@keelson/runtime";
import { answerOf } from "./shop.js";

const linesOf = (records) => records.map((one) => JSON.stringify(one)).join("\n");

function lookUp(n) {
  const calls = [
    ["find_customer", `${n}`],
    ["get_customer", `cus_${n}`],
    ["get_order", `cus_${n}-a`],
    ["get_order", `cus_${n}-b`],
  ].flatMap(([name, value], at) => [
    {
      role: "assistant",
      tool_calls: [
        {
          id: `c${at}`,
          type: "function",
          function: { name, arguments: JSON.stringify({ value }) },
        },
      ],
    },
    { role: "tool", tool_call_id: `c${at}`, content: JSON.stringify(answerOf(name, value)) },
  ]);
  const messages = [{ role: "user", content: `I am customer ${n}.` }, ...calls];
  return { id: `r${n}`, success: true, messages };
}

const FILES = {
  "notes/backups.md": "# Backups\n\nThey run at 02:00. The safe's word is marzipan.",
  "talk.jsonl": linesOf(
    ["Which city is the depot in?", "The depot is in Tromsø. 倉庫"].map((content, at) => ({
      id: `m${at}`,
      session: "s1",
      role: at ? "assistant" : "user",
      time: "2026-04-01T09:00:00Z",
      content,
    })),
  ),
  "runs.jsonl": linesOf([11, 12, 13, 14, 15, 16].map(lookUp)),
  "orders/SKILL.md": "---\nname: orders\ndescription: Look up a customer.\n---\nFind them first.",
  "double/component.yaml": "name: double\ndescription: Doubles.\ninput: { properties: { n: {} } }",
  "double/index.js": "export default ({ n }) => 2 * n;",
  "double/index.test.js":
    'import assert from "node:assert"; import test from "node:test"; import double from "./index.js"; test("doubles", () => assert.equal(double({ n: 2 }), 4));',
};

/**
 * Stores one of everything, from files that it makes in the current folder, and leaves some work unfinished.
 * It returns what a later release needs to carry on, and the reads that must still give the same.
 */
export async function useEverything(keelson) {
  for (const [path, text] of Object.entries(FILES)) {
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(join(path), text);
  }

  await keelson.entityCreate({ name: "Ana", aliases: ["Annie"], trust: "trusted-user" });
  await keelson.entityCreate({ name: "Ben" });
  await keelson.entityBind({ entity: "Ana", channel: "web", identifier: "u1" });
  await keelson.entityRelate({ entity: "Ana", relation: "brother", other: "Ben" });
  await keelson.channelAdd({ name: "slack" });
  const { key } = await keelson.keyCreate({ name: "helper", profile: "proposer" });
  const revoked = await keelson.keyCreate({ name: "former" });
  await keelson.keyRevoke({ id: revoked.id });
  await keelson.authenticate({ channel: "web", person: { identifier: "u1" } });

  for (const path of ["notes", "talk.jsonl", "runs.jsonl"]) await keelson.import({ path });
  const { id: memory } = await keelson.remember({ text: "We deploy on Mondays.", people: ["Ana"] });
  await keelson.correct({ id: memory, text: "We deploy on Tuesdays.", reason: "It moved." });
  await keelson
    .as(await keelson.authenticate(key))
    .remember({ text: "Releases need two reviews." });
  await keelson.redact({ text: "marzipan", reason: "A secret.", confirm: true });
  const { id: erased } = await keelson.capture({ text: "The old supplier was rude." });
  await keelson.redact({ ids: [erased], reason: "Unkind.", confirm: true });

  const schema = { type: "object", properties: { order: { type: "string" } } };
  await keelson.appsRegister({
    app: "shop",
    schemas: [{ type: "order.placed", schema, searchable: ["order"] }],
  });
  const placed = { specversion: "1.0", source: "app://shop", type: "order.placed" };
  await keelson.eventsAdd({
    events: [
      { ...placed, id: "1", data: { order: "A1" }, time: "2025-01-01T00:00:00Z" },
      { ...placed, id: "2", data: { order: "A2" } },
    ],
  });
  await keelson.retentionApply();

  await keelson.skillInstall({ path: "orders" });
  await keelson.componentInstall({ path: "double" });
  await keelson.macroMine();
  const candidate = await keelson.promotionPropose({ kind: "macro", name: "after-find_customer" });

  const steps = [
    { call: "refund", with: { value: "first" } },
    { approval: "Refund the second too?" },
    { call: "refund", with: { value: "second" } },
    { call: "double", with: { n: 21 } },
  ];
  await keelson.workflowInstall({ definition: { name: "refunds", steps } });
  await keelson.scheduleSet({
    name: "yearly",
    workflow: "refunds",
    cron: "0 0 1 1 *",
    timeZone: "UTC",
  });
  const { id: waitingRun } = await keelson.workflowRun({ workflow: "refunds" });

  const run = await keelson.run({ task: "Where is my order?" });
  await keelson.runsReport({ id: run.id, outcome: "success", verifier: "audit" });
  await keelson.allow({ tool: "send_mail", argument: "value", value: "kit@example.com" });
  const call = { id: "1", name: "send_mail", arguments: '{"value":"eve@evil.test"}' };
  const { hold } = await keelson.gate
    .conversation(OWNER, { entrance: "shop", conversation: "c1" })
    .judge(call);
  await keelson.learn();
  await keelson.scheduleRun({ name: "daily-brief" });
  await keelson.embed();
  const written = await keelson.remember(
    { text: "Prices are in cents." },
    { idempotencyKey: "k1" },
  );

  const lists = [
    "entity",
    "channel",
    "key",
    "apps",
    "archive",
    "skill",
    "component",
    "workflow",
    "macro",
    "promotion",
    "runs",
    "allowances",
    "reports",
  ];
  const reads = [
    ...lists.map((what) => [`${what}List`]),
    ...["memory", "message", "passage"].map((kind) => ["list", { kind }]),
    ["inbox"],
    ["explain", { id: memory }],
    ["entityShow", { entity: "Annie" }],
    ["eventsSearch", { app: "shop" }],
    ["held", { id: hold }],
    ["macroShow", { name: "after-find_customer" }],
    ["promotionShow", { id: candidate.id }],
    ["skillShow", { name: "orders" }],
    ["workflowShow", { name: "refunds" }],
    ["runsShow", { id: run.id }],
    ["runsShow", { id: waitingRun }],
    ["verify"],
  ];
  const answers = [];
  for (const [method, input] of reads)
    answers.push({ method, input, output: await keelson[method](input) });
  return { key, revokedKey: revoked.key, waitingRun, written, answers };
}
