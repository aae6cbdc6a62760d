import { loadStoreConfig, openGate } from "@keelson/runtime/gate";
import type { HookHost } from "./hook-host.js";
import { readHookOptions } from "./hook-options.js";
import type { HookAnswer, HookInput, HookRequest } from "./hook-request.js";
import { loadHookPolicy } from "./load-hook-policy.js";
import { runHook, SILENT } from "./run-hook.js";

/** Answers a hook that no server has. Undefined if its arguments are not a hook's. */
export async function answerAlone(
  request: HookRequest,
  readInput: () => Promise<HookInput>,
  build: string,
): Promise<HookAnswer | undefined> {
  const options = readHookOptions(request);
  if (options === "invalid") return undefined;
  if (options === "client_has_no_hooks") return SILENT;
  return runHook(options, readInput(), createPassingHost(build));
}

/** Opens the store for each use, and closes it again. */
const createPassingHost = (build: string): HookHost => ({
  keepsModels: false,

  async withGate(env, use) {
    const store = await loadStoreConfig(env);
    const { policy, warning } = loadHookPolicy(env, build);
    const gate = await openGate({ ...store, policy });
    return use({ gate, warning }).finally(gate.close);
  },

  async withKeelson(env, use) {
    const { openForMemory } = await import("./open-for-memory.js");
    const keelson = await openForMemory(env);
    return use(keelson).finally(() => keelson.close());
  },
});
