import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { cliIn, httpServer, mailServer, modelServer, tempFolder } from "@keelson/test-support";
import { expect, it } from "vitest";
import { ownPostgres } from "./support/own-postgres.ts";

const policy = {
  version: 1,
  tools: { write_file: { effect: "write" }, refund: { effect: "write", verdict: "ask" } },
};
const STEPS = ["a", "b", "c"];
const repeated = (items) => items.filter((item, at) => items.indexOf(item) !== at);
const poll = (read) => expect.poll(read, { timeout: 240_000, interval: 100 });
const until = (condition) => poll(condition).toBe(true);

async function openCluster() {
  const [postgres, toolFolder] = [await ownPostgres(), tempFolder()];
  const notices = [];
  const receiver = await httpServer(({ headers }, response) => {
    notices.push(headers["webhook-id"]);
    response.end();
  });
  const webhook = { url: receiver.url, secretEnv: "SECRET" };
  const cli = cliIn(
    {
      "home/policy.yaml": JSON.stringify(policy),
      "home/config.yaml": JSON.stringify({
        mcpServers: { files: mailServer(toolFolder) },
        gateway: { webhook },
      }),
      "tick.yaml": JSON.stringify({ name: "tick", steps: [{ sleep: "1ms" }] }),
    },
    { KEELSON_DATABASE_URL: postgres.url, SECRET: "for the webhook" },
  );
  const { baseUrl } = await modelServer(() => ({ calls: [{ name: "refund" }] }));
  // They start together on an empty database, so they also race to make its tables.
  const gateways = await Promise.all(
    [1, 2, 3].map(() => cli.serve("--upstream", baseUrl, "--log-level", "error")),
  );
  await cli.json("workflow", "install", "tick.yaml");
  await cli.json("schedule", "set", "tick", "--cron", "* * * * *");
  const owner = (await cli.json("key", "create", "load", "--profile", "owner")).key;

  /** The status is 0 where no answer came. */
  async function post({ url }, path, body, headers = {}) {
    try {
      const response = await fetch(`${url}/v1/${path}`, {
        method: "POST",
        headers: { "x-api-key": owner, ...headers },
        body: JSON.stringify(body),
      });
      return { status: response.status, body: await response.json() };
    } catch {
      return { status: 0 };
    }
  }
  const log = join(toolFolder, "log");
  const linesWritten = () =>
    existsSync(log)
      ? readFileSync(log, "utf8")
          .split("\n")
          .filter(Boolean)
          .map((line) => JSON.parse(line).args.line)
      : [];
  return { postgres, cli, gateways, post, linesWritten, notices };
}

/** Clients that go round the gateways, as a load balancer that has noticed no death would send them. */
function startLoad({ gateways, post }) {
  const seen = { texts: [], runs: [], approvals: [], released: [], statuses: new Set() };
  let [turn, count, isOver] = [0, 0, false];
  async function send(path, body, headers, gateway = gateways[turn++ % 3]) {
    const answer = await post(gateway, path, body, headers);
    seen.statuses.add(answer.status);
    return answer;
  }
  /** The answer's body if it was acknowledged, after as many tries as it takes to get any. */
  async function insist(path, body, key) {
    for (;;) {
      const { status, body: answer } = await send(path, body, { "idempotency-key": key });
      if (status !== 0 && status !== 503) return status === 200 ? answer : undefined;
      await sleep(50);
    }
  }

  async function write(n) {
    const text = `Parcel p${n} has left.`;
    if (await insist("capture", { text }, text)) seen.texts.push(text);
  }
  async function work(n) {
    const steps = STEPS.flatMap((step) => [
      { call: "write_file", with: { line: `${n}${step}` } },
      { sleep: "100ms" },
    ]);
    const definition = { name: "three", steps };
    if (await insist("workflow/run", { definition, detach: n % 2 === 0 }, `run ${n}`))
      seen.runs.push(n);
    await sleep(200);
  }
  async function approveAndRace(n) {
    const request = { model: "m", messages: [{ role: "user", content: `Refund order ${n}.` }] };
    const [id] = (await send("chat/completions", request)).body?.keelson?.holds ?? [];
    if (!id || !(await insist("approve", { id }, id))) return;
    seen.approvals.push(id);
    // A retry gets the same call again, so only another call id would be a second use.
    const callIds = new Set();
    for (const _ of ["at once", "and again"]) {
      const answers = await Promise.all(
        gateways.map((one) => send("chat/completions", request, { "x-keelson-approval": id }, one)),
      );
      for (const { body } of answers)
        for (const call of body?.choices?.[0].message.tool_calls ?? []) callIds.add(call.id);
    }
    seen.released.push(...Array.from(callIds, () => id));
  }

  const clients = [write, write, write, work, work, approveAndRace, approveAndRace].map(
    async (act) => {
      while (!isOver) await act(++count);
    },
  );
  return {
    seen,
    async goOn() {
      const lists = [seen.texts, seen.runs, seen.released];
      const before = lists.map(({ length }) => length);
      await until(() => lists.every(({ length }, at) => length >= before[at] + 12));
    },
    stop() {
      isOver = true;
      return Promise.all(clients);
    },
  };
}

async function everyPage(ask, field) {
  const all = [];
  for (let cursor, isFirst = true; isFirst || cursor; isFirst = false) {
    const { body } = await ask({ limit: 100, cursor });
    all.push(...body[field]);
    cursor = body.cursor ?? undefined;
  }
  return all;
}

it("loses and repeats nothing on three gateways, though one is killed and the database crashes", async () => {
  const cluster = await openCluster();
  const { postgres, cli, gateways, post, linesWritten, notices } = cluster;
  const [doomed, ...survivors] = gateways;
  const ask = (path, body = {}) => post(survivors[0], path, body);
  const load = startLoad(cluster);

  const leaked = await cli.json("key", "create", "leaked");
  const statusesOfLeaked = (among) =>
    Promise.all(
      among.map(
        async (one) =>
          (await post(one, "recall", { query: "parcel" }, { "x-api-key": leaked.key })).status,
      ),
    );
  await load.goOn();
  expect(await statusesOfLeaked(gateways)).toEqual([200, 200, 200]);
  expect((await ask("key/revoke", { id: leaked.id })).status).toBe(200);
  expect(await statusesOfLeaked(gateways)).toEqual([401, 401, 401]);

  doomed.child.kill("SIGKILL");
  await load.goOn();
  await postgres.crash();
  await sleep(2000);
  await postgres.start();
  await load.goOn();
  await load.stop();
  expect(await statusesOfLeaked(survivors)).toEqual([401, 401]);

  const runs = () => everyPage((page) => ask("runs/list", page), "runs");
  const showRun = async ({ id }) => (await ask("runs/show", { id })).body;
  const ofWorkflow = async (name) =>
    (await runs()).filter(({ workflow }) => workflow?.startsWith(name));

  // A call that was under way when its process or the database died waits for a person, who looks in the file.
  // It reaches the inbox only once its lease has passed on, which may be long after the last line was written.
  let settled = 0;
  await poll(async () => {
    for (const { id, kind } of (await ask("inbox")).body.items) {
      if (kind !== "outcome") continue;
      const { line } = JSON.parse((await ask("held", { id })).body.arguments);
      await ask("settle", { id, outcome: linesWritten().includes(line) ? "done" : "not-done" });
      settled += 1;
    }
    const lines = new Set(linesWritten());
    const missing = load.seen.runs
      .flatMap((n) => STEPS.map((step) => `${n}${step}`))
      .filter((line) => !lines.has(line));
    if (missing.length > 0) return missing;
    const reports = await Promise.all((await ofWorkflow("three")).map(showRun));
    return reports.filter(({ status }) => status !== "completed");
  }).toEqual([]);
  await until(async () => (await ofWorkflow("tick")).length > 0);
  await until(() => load.seen.approvals.every((id) => notices.includes(id)));
  const minutes = (await ofWorkflow("tick")).map(({ time }) => time.slice(0, 16));

  const { texts, approvals, released, statuses } = load.seen;
  const stored = (
    await everyPage((page) => ask("list", { kind: "passage", ...page }), "items")
  ).map(({ text }) => text);
  console.info({
    writes: texts.length,
    runs: load.seen.runs.length,
    approvals: approvals.length,
    released: released.length,
    settled,
  });
  expect(texts.filter((text) => !stored.includes(text))).toEqual([]);
  expect([repeated(stored), repeated(released), repeated(linesWritten())]).toEqual([[], [], []]);
  expect(repeated(minutes)).toEqual([]);
  // A process posts one notice at a time, and the killed one may have died before it could say that it had.
  expect(repeated(notices).length).toBeLessThanOrEqual(1);
  expect([...statuses].filter((status) => ![0, 200, 409, 503].includes(status))).toEqual([]);
  expect((await cli.json("verify")).ok).toBe(true);
  expect(survivors.map(({ child }) => child.exitCode)).toEqual([null, null]);
});

it("restores what pg_dump has saved onto another server", async () => {
  const [old, fresh] = [await ownPostgres(), await ownPostgres()];
  const before = cliIn({}, { KEELSON_DATABASE_URL: old.url });
  await before.json("remember", "We deploy on Tuesdays.");
  const dump = await old
    .tool("pg_dump", "--format=custom", "--file=keelson.dump", old.url)
    .then(() => join(old.folder, "keelson.dump"));
  await fresh.tool("pg_restore", "--dbname", fresh.url, dump);

  const after = cliIn({}, { KEELSON_DATABASE_URL: fresh.url });
  await after.json("remember", "We deploy from main.");
  expect((await after.json("recall", "deploy")).results).toHaveLength(2);
  expect((await after.json("verify")).ok).toBe(true);
});
