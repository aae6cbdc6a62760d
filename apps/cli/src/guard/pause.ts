import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileFault } from "@keelson/core-contracts";
import { homeOf, openHome } from "@keelson/runtime/gate";

/* A file, so that it works when the database or the policy does not. */

const file = () => join(homeOf(process.env), "guard-paused");

/** A process that `keelson manage` started is guarded regardless. */
export const isPaused = () => !process.env.KEELSON_GUARD && existsSync(file());

export async function setPaused(paused: boolean): Promise<void> {
  await openHome(process.env);
  try {
    if (paused) writeFileSync(file(), "The hooks check no call while this file exists.\n");
    else rmSync(file(), { force: true });
  } catch (error) {
    throw fileFault(file(), error);
  }
}
