import { checkpointEvents } from "@keelson/checkpoint";
import { checkpointPart } from "@keelson/checkpoint/stored";
import { createIds, LOCAL_AGENT } from "@keelson/core-contracts";
import { countMigrations, migrateOrClose, openDatabase } from "@keelson/database";
import { isLocalAgentUnchanged } from "@keelson/entity-graph";
import { createJournal, createSpool } from "@keelson/event-store";
import { runEvents } from "@keelson/runs";
import type { CallerSources } from "../callers/identify-client.js";
import type { KeelsonConfig } from "../config/config.js";
import { createProjects } from "../projects/projects.js";
import { projectsPart } from "../projects/tables.js";
import type { Services } from "../services.js";
import { resolveSpoolFolder } from "../store/spool-folder.js";
import { createGate, type Gate } from "./gate.js";

/* The entry for hooks. A hook starts for each tool call, so all else is loaded only on demand. */

export { countMigrations } from "@keelson/database";
export { identifyClient } from "../callers/identify-client.js";
export { openHome, resolveHome } from "../config/home.js";
export { loadStoreConfig } from "../config/load-store-config.js";
export {
  type LoadedPolicies,
  loadLastGoodPolicy,
  resolvePolicyFile,
} from "../config/policy-file.js";
export { findRepository } from "../workplace/find-repository.js";
export { markUnrecorded } from "./unrecorded.js";

/** The checkpoint on a database of its own, which the hook must close. */
export interface HookGate extends Gate, CallerSources {
  countMigrations(): Promise<number>;
  close(): Promise<void>;
}

/** Opens the checkpoint alone. Memory and the entity graph are loaded if a call needs them. */
export async function openGate(
  config: Pick<KeelsonConfig, "database" | "policy" | "surroundings" | "workplaceOf" | "gitEnv">,
): Promise<HookGate> {
  const database = await openDatabase(config.database);
  const now = Date.now;
  const ids = createIds(now);
  const journal = createJournal({
    events: [...checkpointEvents, ...runEvents],
    now,
    ids,
  });
  const wasBehind = await migrateOrClose(database, [journal.part, checkpointPart, projectsPart]);

  const spool = createSpool({ database, journal, folder: resolveSpoolFolder(config), now, ids });

  let loading: Promise<Services> | undefined;
  const loadServices = () => {
    // apps/cli/bundle.js leaves this module out of the hook's bundle, by its file name.
    loading ??= import("../services.js").then(({ createServices }) =>
      createServices(database, config),
    );
    return loading;
  };
  // Otherwise a later hook that needs memory would have to migrate, and so to wait for any writer.
  if (wasBehind)
    await loadServices().catch((error) => database.close().then(() => Promise.reject(error)));
  const projects = createProjects({ database, journal, spool, now, config });
  const { findWorkplace, isExcluded, listUsedProjects } = projects;
  const { gate } = createGate({
    listUsedProjects,
    spool,
    database,
    journal,
    now,
    ids,
    config,
    loadMemory: async () => (await loadServices()).memory,
    readAccess: async (...given) => (await loadServices()).entities.readAccess(...given),
  });
  return {
    ...gate,
    countMigrations: () => countMigrations(database),
    findWorkplace,
    isExcluded,
    async authenticate(credential) {
      const { key, person, channel } = credential;
      const isLocal = key === undefined && !person && channel === "cli";
      if (isLocal && (await isLocalAgentUnchanged(journal, database))) return LOCAL_AGENT;
      return (await loadServices()).entities.authenticate(credential);
    },
    close: () =>
      spool
        .flush()
        .then(spool.stop)
        .then(() => database.close()),
  };
}
