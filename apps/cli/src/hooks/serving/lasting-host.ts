import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { getErrorMessage } from "@keelson/core-contracts";
import type { Environment, Keelson } from "@keelson/runtime";
import {
  countMigrations,
  type HookGate,
  type LoadedPolicies,
  loadStoreConfig,
  openGate,
} from "@keelson/runtime/gate";
import type { Policy } from "@keelson/safety";
import type { HookHost } from "../hook-host.js";
import { loadHookPolicy } from "../load-hook-policy.js";
import { openForMemory } from "../open-for-memory.js";
import { keepOpen } from "./keep-open.js";

/** A host for hook after hook. It shares nothing with the runtime that the server has for its own client. */
export interface LastingHost extends HookHost {
  /** Also stops the work that is under way. A later hook opens the store anew. */
  close(): Promise<void>;
}

/** The variables that a store is opened with, git's among them. The key and the like are read for each hook. */
const OPENED_WITH = /^(KEELSON_(?!KEY$|GUARD$|TALLY$)|GIT_|XDG_CONFIG_HOME$|PATH$)/;

/** Keeps the store, the policy and the models open for as long as opening them anew would give the same. */
export function createLastingHost(build: string): LastingHost {
  const gates = keepOpen<{ gate: HookGate; latest: { policy: Policy } }>();
  const runtimes = keepOpen<Keelson>();
  const policies: LoadedPolicies = new Map();

  return {
    keepsModels: true,

    async withGate(env, use) {
      const store = await loadStoreConfig(env);
      const { policy, warning } = loadHookPolicy(env, build, policies);
      async function open() {
        const latest = { policy };
        const gate = await openGate({ ...store, policy: () => latest.policy, gitEnv: env });
        const isCurrent = await watchStore(store.database, gate.countMigrations);
        return { value: { gate, latest }, isCurrent, close: gate.close };
      }
      return gates.use(describeSettings(env), open, ({ gate, latest }) => {
        latest.policy = policy;
        return use({ gate, warning });
      });
    },

    async withKeelson(env, use) {
      const { database, surroundings } = await loadStoreConfig(env);
      const config = readConfig(join(surroundings.keelsonHome, "config.yaml"));
      async function open() {
        const keelson = await openForMemory(env);
        const isCurrent = await watchStore(database, () =>
          countMigrations(keelson.stores.database),
        );
        return { value: keelson, isCurrent, close: () => keelson.close({ timeoutMs: 2000 }) };
      }
      return runtimes.use(describeSettings(env, config), open, use);
    },

    async close() {
      await Promise.all([gates.closeAll(), runtimes.closeAll()]);
    },
  };
}

/** The config may name more variables, which hold its secrets. */
function describeSettings(env: Environment, config = ""): string {
  const words = new Set(config.match(/\w+/g));
  const names = Object.keys(env).filter((name) => OPENED_WITH.test(name) || words.has(name));
  return JSON.stringify([config, names.sort().map((name) => [name, env[name]])]);
}

/** The text, or else why there is none. */
function readConfig(file: string): string {
  try {
    return statSync(file).isFile() ? readFileSync(file, "utf8") : "not a file";
  } catch (error) {
    return getErrorMessage(error);
  }
}

/** Returns a check that fails once a store's file has been replaced or cut short, or another build has migrated it. */
async function watchStore(location: string, count: () => Promise<number>) {
  const read = async () => {
    const { ino = 0, size = 0 } = location.includes("://") ? {} : statSync(location);
    return { ino, size, migrations: await count() };
  };
  let last = await read().catch(() => undefined);
  return async () => {
    const [before, now] = [last, await read()];
    last = now;
    return (
      now.ino === before?.ino && now.size >= before.size && now.migrations === before.migrations
    );
  };
}
