import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { toFileFault } from "@keelson/core-contracts";
import { openHome, resolveHome } from "@keelson/runtime/gate";

/* The pause is a file, so that pausing works even when the database or the policy is broken. */

const getPauseFile = (env = process.env) => join(resolveHome(env), "guard-paused");

/** Whether the hooks are paused. An agent that `keelson manage` started is never paused. */
export const isPaused = (env = process.env) => !env.KEELSON_GUARD && existsSync(getPauseFile(env));

export async function setPaused(paused: boolean): Promise<void> {
  await openHome(process.env);
  try {
    if (paused) writeFileSync(getPauseFile(), "The hooks check no call while this file exists.\n");
    else rmSync(getPauseFile(), { force: true });
  } catch (error) {
    throw toFileFault(getPauseFile(), error);
  }
}
