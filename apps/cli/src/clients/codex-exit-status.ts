import { parseJsonObject } from "@keelson/core-contracts";
import { readTail } from "@keelson/memory";
import type { HookPayload } from "../hooks/payload.js";

/** Room for the command's output, which the line repeats. */
const TAIL_BYTES = 256 * 1024;

/** Codex tells a hook a command's output and not its exit status. It writes that to its rollout just before. */
export async function hasCodexCommandFailed({ call, transcript }: HookPayload): Promise<boolean> {
  if (call?.name !== "Bash" || !call.id || !transcript) return false;
  const line = (await readTail(transcript, TAIL_BYTES))
    .split("\n")
    .findLast((one) => one.includes('"CommandExecution"') && one.includes(JSON.stringify(call.id)));
  const { payload } = (parseJsonObject(line ?? "") ?? {}) as {
    payload?: { item?: { id?: unknown; exit_code?: unknown } };
  };
  const { id, exit_code: code } = payload?.item ?? {};
  return id === call.id && typeof code === "number" && code !== 0;
}
