import { join } from "node:path";
import { Readable } from "node:stream";
import { Fault, OWNER } from "@keelson/core-contracts";
import { createJournal } from "@keelson/event-store";
import { runEvents } from "@keelson/runs";
import { tempFolder } from "@keelson/test-support";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { createReadContext } from "../../deps.js";
import { openStores } from "../../embedded/open-stores.js";
import { memoryEvents } from "../../model/events.js";
import { commitPlan } from "../commit-plan.js";
import { createPlan } from "../plan.js";
import { createSessionCollector } from "../sessions/session-collector.js";
import { createTally } from "../tally.js";
import { KNOWN_FORMATS } from "./known-formats.js";

const [time, text] = ["2026-05-08T13:56:00Z", "Owls hoot."];
const item = {
  id: "a",
  project: "p",
  text,
  origin: "user",
  sensitivity: "internal",
  time,
  ref: null,
};
const FILES = [
  [
    { keelson: "selection" },
    ...["memory", "passage", "message"].map((kind) => ({
      ...item,
      kind,
      people: ["Ana"],
      conversation: "c",
    })),
  ],
  [
    {
      id: "c",
      title: "t",
      current_node: "n",
      mapping: {
        n: {
          parent: null,
          message: {
            id: "m",
            author: { role: "user" },
            create_time: 1,
            content: { content_type: "text", parts: [text] },
          },
        },
      },
    },
  ],
  [
    {
      uuid: "c",
      name: "t",
      chat_messages: [
        {
          uuid: "m",
          sender: "human",
          created_at: time,
          text,
          attachments: [{ file_name: "f", extracted_content: text }],
        },
      ],
    },
  ],
  [
    {
      type: "user",
      uuid: "m",
      sessionId: "c",
      timestamp: time,
      cwd: "/a",
      message: { content: [{ type: "text", text }] },
    },
  ],
  [
    { type: "session_meta", payload: { id: "c", cwd: "/a", git: { branch: "b" }, source: "cli" } },
    { type: "turn_context", payload: { turn_id: "t", cwd: "/a" } },
    { type: "event_msg", timestamp: time, payload: { type: "user_message", message: text } },
    {
      type: "response_item",
      payload: {
        type: "function_call",
        call_id: "a",
        name: "shell",
        arguments: '{"command":["ls"]}',
      },
    },
    {
      type: "response_item",
      payload: { type: "function_call_output", call_id: "a", output: text },
    },
    {
      type: "event_msg",
      payload: {
        type: "item_completed",
        item: {
          type: "CommandExecution",
          id: "b",
          command: ["ls"],
          cwd: "file:///a",
          exit_code: 1,
        },
      },
    },
  ],
  [
    { type: "session.start", data: { sessionId: "c" } },
    { type: "user.message", id: "m", timestamp: time, data: { content: text } },
  ],
  [
    {
      update_id: 1,
      message: {
        message_id: 1,
        date: 1,
        chat: { id: 1, title: "t" },
        from: { id: 1, first_name: "Ana" },
        text,
      },
    },
  ],
  [
    { name: "Ana", entityType: "person", observations: [text] },
    { from: "Ana", to: "Ben", relationType: "knows" },
  ],
  [
    {
      results: [
        {
          id: "m",
          memory: text,
          user_id: "u",
          created_at: time,
          categories: ["a"],
          metadata: { a: 1 },
        },
      ],
    },
  ],
  [
    { uuid: "p", name: "t", prompt_template: text, docs: [{ filename: "f", content: text }] },
    { conversations_memory: text, project_memories: { p: text } },
  ],
  [{ id: "m", session: "c", role: "user", name: "Ana", time, content: text, project: "p" }],
];

const pathsIn = (value) =>
  typeof value === "object" && value !== null
    ? Object.entries(value).flatMap(([name, inner]) => [
        [name],
        ...pathsIn(inner).map((path) => [name, ...path]),
      ])
    : [];
const odd = fc.oneof(
  fc.constantFrom(
    null,
    "",
    " ",
    "\0",
    "\ud800",
    "__proto__",
    "x".repeat(300),
    -1,
    1e300,
    [],
    {},
    "0000-01-01",
  ),
  fc.jsonValue({ maxDepth: 1 }),
);
const changedFiles = fc
  .nat(FILES.length - 1)
  .chain((at) =>
    fc.tuple(
      fc.constant(at),
      fc.constantFrom(...pathsIn(FILES[at]).filter((path) => path.length > 1)),
      odd,
    ),
  );

it("imports each format with any one field changed, or refuses it as invalid before storing any", async () => {
  const { deps } = await openStores(join(tempFolder(), "test.db"), {});
  onTestFinished(() => deps.database.close());
  const journal = createJournal({ events: [...memoryEvents, ...runEvents], holds: deps.artifacts });
  let attempts = 0;
  async function attempt(format, values) {
    const [tally, plan] = [createTally(), createPlan()];
    const sessions = createSessionCollector();
    // Each attempt is another end user's, so that its ids are new.
    const caller = { ...OWNER, onBehalfOf: { endUser: `${++attempts}` } };
    const context = {
      ...createReadContext({ ...deps, journal }, caller),
      plan,
      sessions,
      project: "p",
      sensitivity: "internal",
      tally,
      senders: ["1"],
      workplaceOf: () => ({ excluded: false }),
    };
    await format
      .import(context, Readable.from(values.map((value) => ({ value, place: "file:1" }))))
      .then(
        () => sessions.plan(context).then(() => commitPlan(context)),
        (error) => (error instanceof Fault && error.kind === "invalid") || Promise.reject(error),
      )
      .finally(plan.close)
      .finally(sessions.close);
    return tally.counts();
  }

  for (const [at, format] of KNOWN_FORMATS.entries())
    expect(await attempt(format, FILES[at])).toMatchObject({ projects: ["p"] });
  await fc.assert(
    fc.asyncProperty(changedFiles, async ([at, path, value]) => {
      const file = structuredClone(FILES[at]);
      path.slice(0, -1).reduce((inner, name) => inner[name], file)[path.at(-1)] = value;
      await attempt(KNOWN_FORMATS[at], file);
    }),
  );
});
