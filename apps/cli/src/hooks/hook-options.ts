import { resolve } from "node:path";
import { parseArgs } from "node:util";
import type { Environment } from "@keelson/runtime";
import type { ClientHooks, GateHooks } from "../clients/client.js";
import { CLIENT_NAMES, type ClientName, getClient } from "../clients/clients.js";
import type { HookRequest } from "./hook-request.js";

/** What a hook's arguments and environment ask for. */
export interface HookOptions extends Omit<HookRequest, "args"> {
  readonly name: ClientName;
  readonly hooks: ClientHooks;
  /** Left out where tool calls are to be left alone. */
  readonly gate?: GateHooks;
  readonly remembers: boolean;
  readonly observes: boolean;
}

const PATH_VARIABLES = ["KEELSON_HOME", "KEELSON_POLICY", "KEELSON_TALLY", "CLAUDE_PROJECT_DIR"];

/** The arguments are `invalid` if they are not a hook's. The command line's own parser then explains. */
export function readHookOptions({
  id,
  args,
  cwd,
  parent,
  env,
}: HookRequest): HookOptions | "invalid" | "client_has_no_hooks" {
  const flag = { type: "boolean" } as const;
  const { values, positionals } = parseArgs({
    args: [...args],
    strict: false,
    options: { observe: flag, "memory-only": flag, "guard-only": flag },
  });
  const name = CLIENT_NAMES.find((one) => one === positionals[0]);
  const hasStrayFlag = Object.keys(values).some(
    (one) => !/^(observe|(memory|guard)-only|json)$/.test(one),
  );
  if (!name || positionals.length > 1 || hasStrayFlag) return "invalid";
  const { hooks } = getClient(name);
  if (!hooks) return "client_has_no_hooks";

  return {
    id,
    cwd,
    parent,
    env: resolvePaths(env, cwd),
    name,
    hooks,
    gate: values["memory-only"] ? undefined : hooks.gate,
    remembers: !values["guard-only"],
    // `keelson manage` decides for the one process that it starts.
    observes: env.KEELSON_GUARD ? env.KEELSON_GUARD === "observe" : values.observe === true,
  };
}

/** A relative path starts at the hook's folder, and the process that answers may be in another. */
function resolvePaths(env: Environment, cwd: string): Environment {
  const resolved = { ...env };
  for (const name of PATH_VARIABLES) {
    const path = env[name];
    if (path && !/^~($|[/\\])/.test(path)) resolved[name] = resolve(cwd, path);
  }
  return resolved;
}
