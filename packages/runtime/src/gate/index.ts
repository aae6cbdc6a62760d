import { checkpointEvents } from "@keelson/checkpoint";
import { checkpointPart } from "@keelson/checkpoint/stored";
import type { Caller } from "@keelson/core-contracts";
import { createIds, LOCAL_AGENT } from "@keelson/core-contracts";
import { migrateOrClose, openDatabase } from "@keelson/database";
import type { Credential } from "@keelson/entity-graph";
import { isLocalAgentUnchanged } from "@keelson/entity-graph";
import { createJournal } from "@keelson/event-store";
import { runEvents } from "@keelson/runs";
import type { KeelsonConfig } from "../config/config.js";
import type { Services } from "../services.js";
import { createGate, type Gate } from "./gate.js";

/* What a hook needs. It starts for each tool call, so it loads nothing else until that is called for. */

export { identifyClient } from "../callers/identify-client.js";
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
    events: [...checkpointEvents, ...runEvents],
    now,
    ids,
  });
  await migrateOrClose(database, [journal.part, checkpointPart]);

  let rest: Promise<Services> | undefined;
  const services = () => {
    rest ??= import("../services.js").then(({ createServices }) =>
      createServices(database, config),
    );
    return rest;
  };
  const { gate } = createGate({
    database,
    journal,
    now,
    ids,
    config,
    loadMemory: async () => (await services()).memory,
  });
  return {
    ...gate,
    async authenticate(credential) {
      const { key, person, channel } = credential;
      const isLocal = key === undefined && !person && channel === "cli";
      if (isLocal && (await isLocalAgentUnchanged(journal, database))) return LOCAL_AGENT;
      return (await services()).entities.authenticate(credential);
    },
    close: () => database.close(),
  };
}
