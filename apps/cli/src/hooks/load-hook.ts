import { dirname } from "node:path";
import { getBuildId } from "../loading/build-id.js";
import { loadScript } from "../loading/load-script.js";
import type * as alone from "./answer-alone.js";
import type { HookAnswer, HookInput, HookRequest } from "./hook-request.js";

/** Runs a hook from its own script. Undefined if its arguments are not a hook's. */
export async function runCachedHook(
  beside: string,
  request: HookRequest,
  readInput: () => Promise<HookInput>,
): Promise<HookAnswer | undefined> {
  const folder = dirname(beside);
  const { exports, keepCompiled } = loadScript<typeof alone>(folder, "hook");
  const answer = await exports.answerAlone(request, readInput, getBuildId());
  // Each kind of event runs different functions.
  if (answer?.event) keepCompiled(answer.event);
  return answer;
}
