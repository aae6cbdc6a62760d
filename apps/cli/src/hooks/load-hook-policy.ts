import { getErrorMessage } from "@keelson/core-contracts";
import type { Environment } from "@keelson/runtime";
import {
  type LoadedPolicies,
  loadLastGoodPolicy,
  resolveHome,
  resolvePolicyFile,
} from "@keelson/runtime/gate";

/** Loads the policy as its file has it now, or else the last good one, with a warning of the mistake. */
export function loadHookPolicy(env: Environment, build: string, loaded?: LoadedPolicies) {
  let warning: string | undefined;
  const kept = { home: resolveHome(env), build, loaded };
  const policy = loadLastGoodPolicy(resolvePolicyFile(env), kept, (error) => {
    warning = `Keelson: ${getErrorMessage(error)}`;
  });
  return { policy, warning };
}
