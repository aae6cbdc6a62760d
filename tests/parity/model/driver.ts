import { FULL_GRANT } from "@keelson/core-contracts";
import { deriveEventId } from "@keelson/event-store";
import { anEvent, collect, Noted, Skill } from "../support/stores.ts";

/** The model's operations, done to real stores. */
export function createDriver({ database, journal, artifacts, append, put, erase, query }) {
  const newest = async (id) => (id ? await artifacts.get(database, FULL_GRANT, id) : undefined);
  const refs = async (id) => [await newest(id)].filter(Boolean);
  const nameOf = ({ id, version }) => `${id}@${version}`;
  const seen = ({ stream, version, payload }) => ({ stream, version, payload });
  const idOf = (identity) => identity && deriveEventId("p", identity);

  return {
    async append({ batch, expected }) {
      const drafts = [];
      for (const { payload, cause, cite, ...envelope } of batch) {
        drafts.push(
          anEvent(payload, { ...envelope, causeId: idOf(cause), artifacts: await refs(cite) }),
        );
      }
      const expectedVersions = expected === undefined ? {} : { [batch[0].stream]: expected };
      return (await append(drafts, { expectedVersions })).map(({ outcome }) => outcome);
    },

    eraseStream: async ({ stream }) => (await erase(journal.part, stream)).length,

    async query({ descendantsOf, ...filter }) {
      const found = [];
      let cursor;
      do {
        const page = await query({
          ...filter,
          types: [Noted.type],
          descendantsOf: idOf(descendantsOf),
          limit: 3,
          cursor,
        });
        found.push(...page.items.map(seen));
        cursor = page.cursor;
      } while (cursor);
      return found;
    },

    async follow() {
      const fresh = [];
      const handle = async (_, events) => void fresh.push(...events.map(seen));
      await journal.catchUp(database, { name: "model", types: [Noted.type], handle });
      return fresh;
    },

    async put({ id, text, parent }) {
      const { outcome, artifact } = await put(id, text, {
        status: "draft",
        parents: await refs(parent),
      });
      return `${outcome} ${nameOf(artifact)}`;
    },

    async setStatus({ id, status }) {
      const version = (await newest(id)) ?? { id, version: "1.0.0" };
      await database.transaction((tx) => artifacts.setStatus(tx, Skill, version, status));
      return (await newest(id)).status;
    },

    eraseArtifact: async ({ id }) => (await erase(artifacts.part, id)).length,

    collect: async () => (await database.transaction((tx) => artifacts.collect(tx))).map(nameOf),

    async listArtifacts() {
      const all = await collect(artifacts.list(database, FULL_GRANT, {}));
      return all.map((version) => `${nameOf(version)} ${version.status} ${version.body?.text}`);
    },

    verify: async () => [
      ...(await journal.part.verify(database)).problems,
      ...(await artifacts.part.verify(database)).problems,
    ],
  };
}
