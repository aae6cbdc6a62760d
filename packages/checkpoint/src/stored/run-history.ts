import { deriveEventId } from "@keelson/event-store";
import { listScheduledPrompts, readHalt, toAwaitedIdentity } from "@keelson/runs";
import type { RunHistory } from "../deps.js";
import { createProvenanceIndex } from "./provenance-index.js";
import type { RunHistoryDeps } from "./read-evidence.js";

/** Reads runs from the journal, so that any process can judge a run's next call. */
export function createRunHistory(deps: RunHistoryDeps): RunHistory {
  const { database, journal } = deps;
  return {
    ...createProvenanceIndex(deps),

    readHalt: ({ run: id, project }) => readHalt(journal, database, { id, project }),

    listScheduledPrompts: ({ caller, project }) =>
      listScheduledPrompts(
        { database, journal: deps.spool?.journal ?? journal },
        { project, actor: caller.entityId },
      ),

    isAwaited: async ({ id, project }) =>
      (await journal.stored(database, [deriveEventId(project, toAwaitedIdentity(id))])).size > 0,
  };
}
