import { type Database, migrate } from "@keelson/database";
import { assembleImproving } from "./assembly/improving.js";
import { assembleRecords } from "./assembly/records.js";
import { assembleRouting } from "./assembly/routing.js";
import { assembleRuns } from "./assembly/runs.js";
import { assembleStores } from "./assembly/stores.js";
import { assembleTools } from "./assembly/tools.js";
import { assembleWork, type JobNeeds } from "./assembly/work.js";
import type { KeelsonConfig } from "./config/config.js";
import { askPorts } from "./history/ask-ports.js";

/** Builds one of each service. Each step supplies its packages' ports from the steps before it. */
export async function assemble(database: Database, config: KeelsonConfig) {
  const stores = assembleStores(database, config);
  const base = {
    ...assembleRouting(stores, config),
    ...assembleWork(stores, config, (): JobNeeds => services),
  };
  const kept = { ...base, ...assembleRecords(stores, config, base) };
  await migrate(database, kept.parts, { complete: true });

  const guarded = { ...kept, ...(await assembleTools(stores, config, kept)) };
  const asked = { ...guarded, asking: askPorts({ ...stores, ...guarded }, config.ask) };
  const improved = { ...asked, ...assembleImproving(stores, config, asked) };
  const services = {
    ...stores,
    ...improved,
    ...assembleRuns(stores, config, improved),
    config,
    /** The latest error of each follower that is failing, by name. */
    followerErrors: new Map<string, string>(),
  };
  return services;
}

export type Services = Awaited<ReturnType<typeof assemble>>;
