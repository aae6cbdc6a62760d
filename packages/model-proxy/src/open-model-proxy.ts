import { checkpointEvents, createSurroundings, type Holds } from "@keelson/checkpoint";
import { checkpointPart, createStoredCheckpoint } from "@keelson/checkpoint/stored";
import { createIds } from "@keelson/core-contracts";
import { type Database, migrateOrClose, openDatabase } from "@keelson/database";
import { createJournal, createSpool, toSpoolFolder } from "@keelson/event-store";
import { createProviders, type Provider } from "@keelson/inference";
import { type BudgetLimits, createBudgets, type RunStores, runEvents } from "@keelson/runs";
import type { Policy } from "@keelson/safety";
import { createModelProxy, type ModelProxy } from "./model-proxy.js";
import type { ProxySettings } from "./request.js";
import { modelProxyPart } from "./store-part.js";

/** Settings for `openModelProxy`. */
export interface ModelProxyOptions extends ProxySettings {
  readonly policy: Policy;
  /** In order of preference. */
  readonly providers: readonly Provider[];
  readonly budgets?: BudgetLimits;
}

/** A model proxy without the runtime. `@keelson/runs` reads its runs back from its stores. */
export interface EmbeddedModelProxy extends ModelProxy, RunStores {
  readonly holds: Holds;
  close(): Promise<void>;
}

/** Opens a SQLite file, which is made if it is missing, or a `postgres://` URL. */
export async function openModelProxy(
  place: string | Database,
  { policy, providers: routes, budgets: limits, ...settings }: ModelProxyOptions,
): Promise<EmbeddedModelProxy> {
  const providers = createProviders(routes);
  const database = await openDatabase(place);
  const journal = createJournal({ events: [...runEvents, ...checkpointEvents] });
  const spool = createSpool({ database, journal, folder: toSpoolFolder(place) });
  const stores = {
    database,
    spool,
    journal: spool.journal,
    now: Date.now,
    ids: createIds(Date.now),
  };
  const budgets = createBudgets(stores, limits);
  await migrateOrClose(database, [journal.part, checkpointPart, budgets.part, modelProxyPart]);

  await spool.flush();

  const checkpoint = createStoredCheckpoint({ ...stores, policy: () => policy });
  const surroundings = () => createSurroundings(".");
  const proxy = createModelProxy({
    ...stores,
    checkpoint,
    providers,
    budgets,
    surroundings,
    settings,
  });
  const close = () =>
    spool
      .flush()
      .then(spool.stop)
      .then(() => database.close());
  return { ...proxy, database, journal, holds: checkpoint.holds, close };
}
