import { isPermitted, isWithinCeiling, OWNER, Sensitivity } from "@keelson/core-contracts";
import { toRecordedRunId } from "@keelson/runs";
import { catalogue, definePolicy, scriptedEngine } from "@keelson/runtime";
import { conceptEmbedder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it } from "vitest";
import { aSession, bash, importSessions } from "../support/coding.ts";
import { engines } from "../support/engines.ts";
import { anEvent } from "../support/history.ts";
import { openKeelson } from "../support/keelson.ts";

const level = fc.constantFrom(...Sensitivity.options);
const maybe = (...values) => fc.option(fc.constantFrom(...values), { nil: undefined, freq: 2 });

/** Items are all about one thing, so that they match every query and conflict with each other. */
const anItem = fc.record({
  how: fc.constantFrom(
    "fact",
    "decision",
    "open_loop",
    "state",
    "proposed",
    "personal",
    "note",
    "message",
    "run",
    "work",
    "hold",
    "event",
  ),
  project: fc.constantFrom("a", "a", "b"),
  sensitivity: level,
  domain: maybe("legal"),
  endUser: maybe("u1", "u2"),
  later: maybe("cite", "supersede", "correct", "raise", "forget"),
});

const aKey = fc.record({
  profile: fc.constantFrom("read-only", "proposer", "agent", "auditor", "reviewer", "owner"),
  sensitivity: level,
  domains: maybe(["code"]),
  endUser: maybe("u1"),
});

const QUERY = "the port number";
const A_WORKFLOW = { name: "w", steps: [{ sleep: 0 }] };
const AT_WEB = { channel: "web", identifier: "x" };
const OF_OWNER = { relation: "x", other: "owner" };

/** Every way in which a key that is held to a project can be answered. */
const PROBES = {
  recall: ({ project }) => [
    { project, query: QUERY, limit: 100 },
    { project, query: QUERY, asOf: "2999-01-01" },
    { project, query: "which commands failed recently?" },
  ],
  trace: () => [{}],
  resume: ({ project }) => [{ project }],
  context: ({ project }) => [{ project, query: QUERY, maxTokens: 16_000 }],
  profile: ({ project }) => [{ project }],
  glance: ({ project }) => [{ project, prompt: QUERY }],
  decisions: ({ project }) => [{ project }],
  loops: ({ project }) => [{ project }],
  list: ({ project }) => [
    ...["passage", "message"].map((kind) => ({ project, kind })),
    ...["active", "candidate", "stale", "superseded", "forgotten"].map((status) => ({
      project,
      status,
    })),
  ],
  projects: () => [{}],
  review: ({ project }) => [{}, { project }],
  runsList: ({ project }) => [{ project }],
  read: ({ ids }) => ids.map((id) => ({ id, around: 20 })),
  explain: ({ ids }) => ids.map((id) => ({ id })),
  runsShow: ({ ids }) => ids.map((id) => ({ id })),
  runsReport: ({ ids }) => ids.map((id) => ({ id, outcome: "success" })),
  runsStatus: ({ project, ids }) => [{ project }, ...ids.map((id) => ({ id }))],
  ...Object.fromEntries(
    ["runsPause", "runsResume", "runsCancel"].map((method) => [
      method,
      ({ ids }) => ids.map((id) => ({ id })),
    ]),
  ),
  ...Object.fromEntries(
    ["whoami", "entityList", "channelList"].map((method) => [method, () => [{}]]),
  ),
  workflowRun: ({ project }) => [{ project, definition: A_WORKFLOW }],
  workflowSimulate: ({ project }) => [{ project, definition: A_WORKFLOW }],
  ...Object.fromEntries(
    ["workflowResume", "reportsShow"].map((method) => [
      method,
      ({ ids }) => ids.map((id) => ({ id })),
    ]),
  ),
  ...Object.fromEntries(
    ["workflowList", "skillList", "reportsList"].map((method) => [
      method,
      ({ project }) => [{ project }],
    ]),
  ),
  ...Object.fromEntries(
    ["workflowShow", "skillShow"].map((method) => [
      method,
      ({ project }) => [{ project, name: "w" }],
    ]),
  ),
  reportsRate: ({ ids }) => ids.map((id) => ({ id, rating: 1 })),
  settle: ({ ids }) => ids.map((id) => ({ id, outcome: "done" })),
  entityContext: () => [{ entity: "owner", channel: "api" }],
  entityCreate: () => [{ name: "x" }],
  ...Object.fromEntries(
    Object.entries({
      entityShow: {},
      entityEdit: {},
      entityElevate: {},
      entityDemote: {},
      entitySplit: {},
      entityGrant: { all: ["projects"] },
      entityMerge: { other: "owner" },
      entityBind: AT_WEB,
      entityUnbind: AT_WEB,
      entityRelate: OF_OWNER,
      entityUnrelate: OF_OWNER,
    }).map(([method, input]) => [
      method,
      ({ ids }) => ["owner", ids[0]].map((entity) => ({ entity, ...input })),
    ]),
  ),
  ask: ({ project }) =>
    [QUERY, "What happened?", "How many events per status?"].map((question) => ({
      project,
      question,
      only: "local",
    })),
  eventsSearch: ({ project }) => [{ project }, { project, app: "keelson", limit: 1000 }],
  eventsCount: ({ project }) => [
    { project, by: "data.status" },
    { project, app: "keelson", by: "data.text" },
  ],
  eventsFeed: ({ project, after }) => [
    { project, after },
    { project, after, app: "keelson" },
  ],
  eventsShow: ({ project, ids }) => ids.map((id) => ({ project, id })),
  eventsAdd: ({ project, ids }) =>
    ids.map((id) => ({
      project,
      events: [anEvent("core.user.fact", { text: "x", evidence: [id] }, { source: "app://k" })],
    })),
  appsRegister: () => [{ schemas: [{ type: "t", schema: {} }] }],
  appsList: () => [{}],
  edgeRequest: ({ project }) => [{ project, node: "shop", action: "x" }],
  edgeWaiting: ({ project }) => [{ project, node: "shop" }],
  improvements: ({ project }) => [{ project }],
  suggest: ({ project }) => [{ project, conversation: "c" }],
  macroList: ({ project }) => [{ project }],
  macroShow: ({ project, ids }) => ids.map((name) => ({ project, name })),
  macroRun: ({ project }) => [{ project, name: "x" }],
  promotionList: ({ project }) => [{ project, all: true }],
  promotionMeasure: ({ ids }) =>
    ids.map((id) => ({ id, hash: "x", metric: "x", before: 0, after: 1, samples: 1 })),
  ...Object.fromEntries(
    ["promotionShow", "promotionApprove", "promotionDecline", "promotionRollback"].map((method) => [
      method,
      ({ ids }) => ids.map((id) => ({ id })),
    ]),
  ),
  usage: ({ project }) => [{}, { project }],
  inbox: ({ project }) => [{}, { project }],
  ...Object.fromEntries(
    ["held", "decline", "approve"].map((method) => [
      method,
      ({ ids }) => ids.map((id) => ({ id })),
    ]),
  ),
  allow: ({ project }) => [{ project, tool: "x" }],
  allowancesList: ({ project }) => [{ project }],
  allowancesRevoke: ({ project, ids }) => ids.map((id) => ({ project, id })),
  run: ({ project }) => [{ project, task: QUERY }],
  // A receipt can name a duplicate or a conflict.
  remember: ({ project, texts }) => texts.map((text) => ({ project, text })),
  capture: ({ project, texts }) => texts.map((text) => ({ project, text })),
  correct: ({ ids }) => ids.map((id) => ({ id, action: "edit", people: ["x"] })),
  manage: ({ ids }) => ids.map((id) => ({ action: "undo", ids: [id] })),
  messagesAdd: ({ project }) => [
    { project, conversation: "c", messages: [{ role: "user", content: "x" }] },
  ],
};

it("probes every operation that a key held to a project can reach", () => {
  const held = { ...OWNER, grant: { ...OWNER.grant, projects: ["a"] } };
  const reachable = Object.entries(catalogue).filter(
    ([, { local, permission }]) => !local && (!permission || isPermitted(held, permission)),
  );
  expect(Object.keys(PROBES).sort()).toEqual(reachable.map(([method]) => method).sort());
});

/** Stores the items, and returns each record with the labels that it ended up with. */
async function fill(keelson, proposer, items, named) {
  const records = [];
  const wording = () => `The port number is ${named(7000 + records.length)}.`;
  for (const { how, endUser, later, domain, ...labels } of items) {
    const project = named(labels.project);
    const as = keelson.as({
      ...(how === "proposed" ? proposer : OWNER),
      onBehalfOf: endUser && { endUser },
    });
    const text = wording();
    const write = { ...labels, project, text };
    const add = (id, said, own) =>
      records.push({ id, text: said, ...labels, project, endUser, ...own });

    if (how === "run")
      add((await keelson.run({ project, task: text })).id, text, {
        sensitivity: "internal",
        endUser: undefined,
      });
    else if (how === "work") {
      const session = aSession(
        text,
        "2026-03-02T10:00:00Z",
        text,
        bash(`deploy "${text}"`, "Exit code 1"),
      );
      await importSessions(keelson, [session], { ...labels, project });
      add(toRecordedRunId(project, text), text, { endUser: undefined });
    } else if (how === "hold") {
      const conversation = keelson.gate.conversation(OWNER, {
        entrance: "test",
        conversation: text,
        project,
      });
      const { hold } = await conversation.judge({
        id: "1",
        name: "send",
        arguments: JSON.stringify({ text }),
      });
      add(hold, text, { sensitivity: "internal", endUser: undefined });
    } else if (how === "personal") {
      const { id } = await keelson.remember({ ...write, scope: "me" });
      add(id, text, { project: "the owner's own" });
    } else if (how === "note") add((await as.capture(write)).id, text);
    else if (how === "event") {
      const events = [anEvent("core.operation.status", { status: text }, { ...labels, project })];
      add((await as.eventsAdd({ events })).events[0].keelsonid, text);
    } else if (how === "message") {
      const messages = [{ role: "user", content: text }];
      add((await as.messagesAdd({ ...labels, project, conversation: "c", messages })).ids[0], text);
    } else {
      const { id } = await as.remember({
        ...write,
        domain,
        type: how === "proposed" ? "fact" : how,
      });
      const isRaised = how !== "proposed" && later === "raise";
      add(id, text, { domain, ...(isRaised && { sensitivity: "secret" }) });
      if (how === "proposed") continue;

      const next = wording();
      if (isRaised) await as.correct({ id, action: "edit", sensitivity: "secret" });
      if (later === "forget") await as.manage({ action: "forget", ids: [id] });
      if (later === "cite")
        add(
          (await as.remember({ project, text: next, sources: [id], sensitivity: "secret" })).id,
          next,
          { sensitivity: "secret" },
        );
      if (later === "supersede" || later === "correct") {
        const changed = await as.correct({ id, action: later, text: next, sensitivity: "secret" });
        add(changed.id, next, { domain, sensitivity: "secret" });
        if (later === "correct") records.at(-2).sensitivity = "secret";
      }
    }
  }
  return records;
}

it.each(engines)(
  "shows no key an item outside its scope, by any path, on $name",
  async (engine) => {
    const { keelson } = await openKeelson(engine, {
      model: scriptedEngine([({ messages }) => ({ text: messages[1].text })]),
      embedder: conceptEmbedder(),
      policy: definePolicy({ version: 1, unlisted: "ask" }),
    });
    const callerFor = async (fields) =>
      keelson.authenticate((await keelson.keyCreate({ name: "k", ...fields })).key);
    const proposer = await callerFor({ profile: "proposer", sensitivity: "secret" });
    const seen = { shown: 0, hidden: 0 };
    let round = 0;

    const property = fc.asyncProperty(
      fc.array(anItem, { minLength: 4, maxLength: 8 }),
      aKey,
      async (items, { endUser, ...key }) => {
        round += 1;
        const named = (name) => `${name}r${round}x`;
        const { cursor: after } = await keelson.eventsFeed();
        const records = await fill(keelson, proposer, items, named);
        await keelson.embed();
        const holder = await callerFor({ ...key, projects: [named("a")] });
        const methods = keelson.as({ ...holder, onBehalfOf: endUser && { endUser } });
        const reachesEveryone = isPermitted(holder, "events:read") && !endUser;
        const hidden = records.filter(
          (record) =>
            record.project !== named("a") ||
            !isWithinCeiling(key.sensitivity, record.sensitivity) ||
            (record.domain && key.domains) ||
            (record.endUser && record.endUser !== endUser && !reachesEveryone),
        );

        const known = {
          after,
          ids: records.map(({ id }) => id),
          texts: records.map(({ text }) => text),
        };
        const told = new Set();
        for (const [method, inputsFor] of Object.entries(PROBES)) {
          const inputs = ["a", "b"].flatMap((project) =>
            inputsFor({ ...known, project: named(project) }),
          );
          for (const input of new Map(inputs.map((one) => [JSON.stringify(one), one])).values()) {
            const answer = JSON.stringify(
              await methods[method](input).catch(({ message }) => message),
            );
            // What the key has itself written is no secret to it.
            told.add(input.text);
            for (const { id, text } of hidden) {
              if (!JSON.stringify(input).includes(id)) expect(answer, method).not.toContain(id);
              if (!told.has(text)) expect(answer, method).not.toContain(text);
            }
            seen.shown += Number(known.texts.some((text) => answer.includes(text)));
          }
        }
        seen.hidden += hidden.length;
      },
    );

    await fc.assert(property, {
      numRuns: Number(process.env.KEELSON_TEST_RUNS ?? 15),
    });
    expect(seen.shown).toBeGreaterThan(0);
    expect(seen.hidden).toBeGreaterThan(0);
  },
);
