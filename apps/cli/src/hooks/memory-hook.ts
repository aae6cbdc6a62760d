import type { HookPhase } from "../clients/client.js";
import { getClient } from "../clients/clients.js";
import type { Hook } from "./hook-host.js";
import { locateClient } from "./locate-client.js";
import type { HookPayload } from "./payload.js";
import { recallContext } from "./recall-context.js";
import { captureTurn } from "./remember-turn.js";

/**
 * Recalls, and then stores the turn and notes its work. `said.context` is set first, so the model gets it even if storing
 * times out. Returns what the user should be told about the project.
 */
export function runMemoryHook(
  hook: Hook,
  phase: HookPhase,
  payload: HookPayload,
  said: { context?: string },
) {
  return hook.host.withKeelson(hook.env, async (keelson) => {
    const place = locateClient(hook, payload);
    const caller = await keelson.host.identifyClient(place);
    if (caller.workplace?.excluded) return undefined;
    const client = { name: hook.name, folder: getClient(hook.name, hook.env).folder };
    const workplace = caller.workplace && { ...caller.workplace, client };
    const methods = keelson.as({ ...caller, workplace });
    said.context = (await recallContext(phase, methods, hook, payload)) || undefined;
    await captureTurn(phase, (turn) => keelson.host.storeTurn(caller, turn), hook, payload);
    const { conversation } = payload;
    if (conversation)
      await keelson.host.noteWork(caller, {
        conversation,
        folder: place.folder,
        isStarting: phase === "start",
      });
    // An offer is made only until the project has a hand-over of its own.
    const { notice } = caller.workplace ?? {};
    const isDue = phase === "start" && notice && (notice.isWaiting || !said.context);
    return isDue ? `Keelson: ${notice.text}` : undefined;
  });
}
