import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Environment } from "@keelson/runtime";
import { resolveHome } from "@keelson/runtime/gate";

/** Node, and not Keelson, reads these, so they are the same for all that one process does. */
const READ_BY_NODE = /^(HOME|TMPDIR|TZ)$/;
const READ_TO_CONNECT =
  /^NODE_(EXTRA_CA_CERTS|TLS_REJECT_UNAUTHORIZED|USE_ENV_PROXY|USE_SYSTEM_CA)$/;
const READ_BY_POSTGRES = /^(PG[A-Z_]+|USER)$/;
const PROXY = /^(https?|no)_proxy$/i;

/** Says why a process with the environment `own` could not answer a hook as that hook would by itself. */
export function findMismatch(hook: Environment, own: Environment): string | undefined {
  if (/^\/(dev\/(fd|stdin)|proc\/self)/.test(hook.KEELSON_POLICY ?? ""))
    return "only the hook can open its KEELSON_POLICY";
  // Only a config can name a model's server.
  const mayConnect =
    hook.KEELSON_DATABASE_URL || existsSync(join(resolveHome(hook), "config.yaml"));
  const matters = (name: string) =>
    READ_BY_NODE.test(name) ||
    (hook.KEELSON_DATABASE_URL && READ_BY_POSTGRES.test(name)) ||
    (mayConnect && READ_TO_CONNECT.test(name)) ||
    (mayConnect && hook.NODE_USE_ENV_PROXY && PROXY.test(name));
  const differing = Object.keys({ ...hook, ...own }).find(
    (name) => matters(name) && hook[name] !== own[name],
  );
  return differing && `it was started with another ${differing}`;
}
