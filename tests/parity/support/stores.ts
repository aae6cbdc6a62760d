import { createArtifactStore, defineArtifactKind } from "@keelson/artifact-store";
import { defineEvent, FULL_GRANT } from "@keelson/core-contracts";
import { migrate } from "@keelson/database";
import { createJournal, draft } from "@keelson/event-store";
import { sql } from "kysely";
import { z } from "zod";

const declared = { summary: "For tests.", producers: [], consumers: [] };
export const Noted = defineEvent({ type: "test.noted", payload: z.json(), ...declared });
export const Counted = defineEvent({
  type: "test.counted",
  payload: z.object({ n: z.int() }),
  ...declared,
});

export const Skill = defineArtifactKind({
  kind: "skill",
  body: z.object({ text: z.string() }),
  lifecycle: { draft: ["live", "retired"], live: ["retired"], retired: [] },
  collectable: ["retired"],
});
export const Report = defineArtifactKind({ ...Skill, kind: "report" });

export const anEvent = (payload, envelope = {}, type = Noted) =>
  draft(type, payload, { project: "p", stream: "s", actor: "tester", origin: "user", ...envelope });

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

/** Both stores on one database, wired to each other, with a transaction around each write. */
export async function storesOn(database, options = {}) {
  const artifacts = createArtifactStore({
    kinds: [Skill, Report],
    async missingEvents(tx, project, ids) {
      const found = await journal.find(tx, { ...FULL_GRANT, projects: [project] }, ids);
      return ids.filter((id) => !found.has(id));
    },
    ...options,
  });
  const journal = createJournal({ events: [Noted, Counted], holds: artifacts, ...options });
  await migrate(database, [journal.part, artifacts.part]);

  const append = (drafts, appendOptions = {}) =>
    database.transaction((tx) => journal.append(tx, drafts, appendOptions));
  const put = (id, text, fields = {}, kind = Skill) => {
    const common = {
      project: "p",
      status: "live",
      origin: "user",
      provenance: { actor: "tester" },
    };
    return database.transaction((tx) =>
      artifacts.put(tx, kind, { id, body: { text }, ...common, ...fields }),
    );
  };

  return {
    database,
    journal,
    artifacts,
    append,
    put,
    add: async (...drafts) => (await append(drafts)).map(({ event }) => event),
    store: async (...args) => (await put(...args)).artifact,
    query: (filter = {}, scope = FULL_GRANT) => journal.query(database, scope, filter),
    payloads: async (filter = {}, scope = FULL_GRANT) =>
      (await journal.query(database, scope, filter)).items.map(({ payload }) => payload),
    erase: (part, ...ids) =>
      database.transaction((tx) => part.erase(tx, { ids, reason: "Asked to.", actor: "tester" })),
    /** Goes around the stores, as someone with access to the database could. */
    raw: (statement) =>
      database.transaction(async (tx) => (await sql.raw(statement).execute(tx.tables())).rows),
  };
}

export const openStores = async (engine, options = {}) => storesOn(await engine.open(), options);
