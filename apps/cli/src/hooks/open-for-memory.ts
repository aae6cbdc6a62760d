import { createKeelson, type Environment, loadConfig } from "@keelson/runtime";
import { warn } from "../terminal/report.js";

/* `bundle.js` leaves this module out of the hook's bundle, by its file name. */

/** Opens the runtime as a hook's memory needs it: with no tools, and no background work. */
export async function openForMemory(env: Environment) {
  const config = await loadConfig({ env, withTools: false, onError: warn });
  return createKeelson({ ...config, background: false, gitEnv: env, onError: warn });
}
