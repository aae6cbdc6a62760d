import { checkpointEvents } from "@keelson/checkpoint/internal";
import { checkpointPart } from "@keelson/checkpoint/internal/stored";
import { type Caller, createIds, LOCAL_AGENT } from "@keelson/core-contracts/internal";
import { migrateOrClose, openDatabase } from "@keelson/database/internal";
import { type Credential, isLocalAgentUnchanged } from "@keelson/entity-graph/internal";
import { createJournal } from "@keelson/event-store";
import { executionEvents } from "@keelson/execution";
import { RuntimeMessage, UserMessage } from "@keelson/memory/internal";
import type { KeelsonConfig } from "../config/config.js";
import type { Services } from "../services.js";
import { createGate, type Gate } from "./gate.js";

/* What a hook needs. It starts for each tool call, so it loads nothing else until that is called for. */

export { homeOf, openHome } from "../config/home.js";
export { loadStore } from "../config/load-store.js";
export { lastGoodPolicy, policyFileOf } from "../config/policy-file.js";
export { repositoryOf } from "../workplace/find-workplace.js";

export interface OpenGate extends Gate {
  authenticate(credential: Credential): Promise<Caller>;
  close(): Promise<void>;
}

export async function openGate(
  config: Pick<KeelsonConfig, "database" | "policy" | "surroundings">,
): Promise<OpenGate> {
  const database = await openDatabase(config.database);
  const now = Date.now;
  const ids = createIds(now);
  const journal = createJournal({
    events: [...checkpointEvents, ...executionEvents, UserMessage, RuntimeMessage],
    now,
    ids,
  });
  await migrateOrClose(database, [journal.part, checkpointPart]);

  let rest: Promise<Services> | undefined;
  const services = () => {
    rest ??= import("../services.js").then(({ assemble }) => assemble(database, config));
    return rest;
  };
  const { gate } = createGate({
    database,
    journal,
    now,
    ids,
    config,
    memory: async () => (await services()).memory,
  });
  return {
    ...gate,
    async authenticate(credential) {
      const { key, person, channel } = credential;
      const isLocal = key === undefined && !person && channel === "cli";
      if (isLocal && (await isLocalAgentUnchanged(journal, database))) return LOCAL_AGENT;
      return (await services()).entities.arrive(credential);
    },
    close: () => database.close(),
  };
}
