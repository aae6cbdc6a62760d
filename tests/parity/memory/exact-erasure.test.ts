import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { OWNER } from "@keelson/core-contracts";
import { definePolicy, defineTool, scriptedEngine } from "@keelson/runtime";
import { foundIn, hasServer, tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { z } from "zod";
import { contractEngines, sqlite } from "../support/engines.ts";
import { openProxy, ran, user } from "../support/gateway.ts";
import { anEvent } from "../support/history.ts";
import { readTables, searchTables } from "../support/tables.ts";

/* Everyone says the same sentence, and one word of their own. The expected result comes from the labels alone. */

const SAME = "Please put me through to a person about my Larchgate order.";
const PHRASE = "larchgate";
const END_USERS = ["zedbert", "yanwick"];
const PERSON = "Anouk";
const HOME = "default";

const policy = definePolicy({
  version: 1,
  tools: {
    echo: { effect: "read", cacheSeconds: 1000 },
    inbox: { effect: "read", results: "quarantine" },
    mail: { effect: "egress", sensitive: ["to"] },
  },
});
const echo = defineTool({
  name: "echo",
  description: "Repeats its text.",
  input: z.object({ text: z.string() }),
  run: ({ text }) => text,
});

/** Each stores `text`, which has `word` in it, for one caller. */
const ENTRANCES = {
  remember: ({ own, filed, text }) => own.remember({ text, ...filed, idempotencyKey: text }),
  capture: ({ own, filed, text }) => own.capture({ text, ...filed }),
  messages: ({ own, filed, word }) =>
    own.messagesAdd({ ...filed, messages: [user(SAME), { role: "assistant", content: word }] }),
  event: ({ own, filed: { project, conversation }, text }) =>
    own.eventsAdd({
      events: [
        anEvent(
          "core.operation.error",
          { message: text },
          { project, sessionid: conversation, source: "app://holder" },
        ),
      ],
    }),
  loop: ({ own, filed: { project }, text }) => own.run({ task: text, project }),
  workflow: ({ own, filed: { project }, text }) =>
    own.workflowRun({
      project,
      definition: { name: "w", steps: [{ call: "echo", with: { text } }] },
    }),
  async gateway({ chat, headers, word }) {
    expect((await chat([user(SAME), ...ran("inbox", word, word)], headers)).status).toBe(200);
  },
  async responses({ send, headers, word }) {
    const body = { model: "m", input: [user(SAME), user(word)] };
    expect((await send("responses", body, headers)).status).toBe(200);
  },
  async allowance({ keelson, chat, headers, word }) {
    const { hold } = await chat(
      [user(SAME), ...ran("echo", `Write to ${word}@home.example`, word)],
      headers,
    );
    await keelson.approve({ id: hold, always: true });
  },
  async hook({ keelson, caller, filed, word }) {
    const hooked = keelson.gate.conversation(caller, { entrance: "hook", ...filed });
    await hooked.hear("user", SAME);
    const call = { id: word, name: "echo", arguments: JSON.stringify({ text: word }) };
    await hooked.call(call, async () => ({ value: word, isError: false }));
  },
};

const who = fc.constantFrom(...END_USERS, PERSON, "nobody");
const project = fc.constantFrom(HOME, HOME, "globex");
const conversation = fc.constantFrom("first", "second");
const sometimes = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
// Customers share conversation ids. A note that names nobody, in a person's conversation, would be taken for a copy.
const act = fc
  .record({ who, project, conversation, entrance: fc.constantFrom(...Object.keys(ENTRANCES)) })
  .map((one) =>
    one.who === "nobody" ? { ...one, conversation: `${one.conversation}-visit` } : one,
  );
const selector = fc
  .tuple(
    fc.oneof(
      fc.record({ endUser: fc.constantFrom(...END_USERS) }),
      fc.record({ person: fc.constantFrom(...END_USERS, PERSON, PERSON) }),
      fc.constant({}),
    ),
    fc.record({
      conversation: sometimes(fc.constantFrom("first", "second", "first-visit")),
      text: fc.constantFrom(undefined, undefined, PHRASE),
    }),
    fc.constantFrom({}, {}, { project: "globex" }, { allProjects: true }),
  )
  .map((parts) => Object.assign({}, ...parts))
  .filter((one) => one.endUser ?? one.person ?? one.conversation ?? one.text ?? one.project);

function isChosen(done, { endUser, person, conversation, project = HOME, allProjects }) {
  // Only a call for an end user carries its conversation into a run of Keelson's own.
  const isUnfiled = ["loop", "workflow"].includes(done.entrance) && !END_USERS.includes(done.who);
  return (
    (allProjects || done.project === project) &&
    (endUser ?? person ?? done.who) === done.who &&
    (conversation === undefined || (conversation === done.conversation && !isUnfiled))
  );
}

const STORED = ["event_payloads", "artifact_bodies", "holds", "allowances"];
async function listStoredRows(database) {
  const read = (table) => database.tables().selectFrom(table).selectAll().execute();
  const rows = [];
  for (const table of STORED) rows.push(...(await read(table)).map((row) => JSON.stringify(row)));
  return rows;
}

async function fillStore(engine, acts) {
  const place = await engine.place?.();
  const reply = ({ messages }) => {
    const [to] = /\S+@\S+/.exec(messages?.at(-1).content) ?? [];
    return to ? { calls: [{ name: "mail", arguments: { to } }] } : { text: "Noted." };
  };
  const { keelson, chat, send } = await openProxy(
    place ? { open: () => engine.connect(place) } : engine,
    reply,
    {
      policy,
      tools: [echo],
      model: scriptedEngine(acts.map(() => ({ text: "Noted." }))),
    },
  );
  const { key: service } = await keelson.keyCreate({ name: "holder", profile: "service" });
  await keelson.entityCreate({ name: PERSON, trust: "trusted-user" });
  const { key: personal } = await keelson.keyCreate({ entity: PERSON, app: "holder" });

  const { database } = keelson.stores;
  const seen = new Set(await listStoredRows(database));
  const done = [];
  for (const [at, one] of acts.entries()) {
    const { who, project, conversation } = one;
    const word = `quokka${"abcdefghijklmnopqrstuvwxyz"[at]}word`;
    const key = who === PERSON ? personal : service;
    const endUser = END_USERS.includes(who) ? who : undefined;
    const onBehalfOf = endUser && { endUser, conversation };
    const caller = { ...(await keelson.authenticate(key)), onBehalfOf };
    await ENTRANCES[one.entrance]({
      ...{ keelson, chat, send, caller, word, own: keelson.as(caller) },
      text: `${SAME} Ref ${word}.`,
      filed: { project, conversation },
      headers: { key, project, conversation, ...(endUser && { "end-user": endUser }) },
    });
    const rows = (await listStoredRows(database)).filter((row) => !seen.has(row) && seen.add(row));
    done.push({ ...one, word, rows });
  }
  return { keelson, done, place };
}

async function checkExactness(engine, acts, { text, ...selection }) {
  const { keelson, done, place } = await fillStore(engine, acts);
  const { database } = keelson.stores;
  const chosen = done.filter((one) => isChosen(one, selection));
  const others = done.filter((one) => !chosen.includes(one));
  const sumUsage = () => keelson.usage({ by: ["model", "key", "day"] });
  const usage = await sumUsage();

  if (!text) {
    const { path } = await keelson.export({ path: join(tempFolder(), "out.jsonl"), ...selection });
    const exported = readFileSync(path, "utf8");
    expect(done.filter(({ word }) => exported.includes(word))).toEqual(chosen);
  }

  const gone = text ? [] : chosen.map(({ word }) => word);
  const reason = `Asked for by ${selection.endUser}: ${text ?? gone.join(", ")}`;
  const redacting = keelson.as(OWNER).redact({ ...selection, text, reason, confirm: true });
  if (chosen.length === 0)
    await expect(redacting).rejects.toMatchObject({ code: "record_not_found" });
  else await redacting;

  const rows = new Set(await listStoredRows(database));
  for (const one of others) expect(one.rows.filter((row) => !rows.has(row))).toEqual([]);

  // An end user's id, or the phrase, may be left only where someone who was not chosen has it.
  const kept = others.flatMap((one) => one.rows);
  const ids = text ? [text] : END_USERS;
  const untouched = new Set(kept);
  for (const row of rows)
    if (!untouched.has(row))
      expect(
        ids.filter((id) => row.toLowerCase().includes(id)),
        row,
      ).toEqual([]);
  gone.push(...ids.filter((id) => !kept.join().toLowerCase().includes(id)));

  const tables = await readTables(database);
  for (const word of gone) expect(searchTables(tables, word), word).toEqual([]);
  if (engine === sqlite) expect(await foundIn(dirname(place), gone)).toEqual([]);
  expect(await sumUsage()).toEqual(usage);
  expect((await keelson.verify()).ok).toBe(true);
  await keelson.close();
  return chosen.length > 0 && others.length > 0;
}

it.each(contractEngines)(
  "leaves no byte of what was chosen, and changes no byte of the rest, on $name",
  async (engine) => {
    // PGlite is slow, so the full number of cases on Postgres needs a server.
    const numRuns = Number(
      process.env.KEELSON_TEST_RUNS ?? (engine === sqlite || hasServer ? 12 : 2),
    );
    let divided = 0;
    const isExact = fc.asyncProperty(
      fc.array(act, { minLength: 18, maxLength: 24 }),
      selector,
      async (acts, chosen) => {
        if (await checkExactness(engine, acts, chosen)) divided += 1;
      },
    );
    await fc.assert(isExact, { numRuns, endOnFailure: true });
    expect(divided).toBeGreaterThanOrEqual(numRuns / 2);
  },
  900_000,
);
