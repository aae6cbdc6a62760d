import type { ClientHooks, HookPhase } from "../clients/client.js";
import type { ClientName } from "../clients/clients.js";
import { withKeelson } from "../with-keelson.js";
import { locateClient } from "./locate-client.js";
import type { Payload } from "./payload.js";
import { captureAt, contextAt } from "./remember-turn.js";

/** The context goes into `said` first, so that the model gets it even if storing the turn takes too long. */
export function remember(
  name: ClientName,
  hooks: ClientHooks,
  moment: HookPhase,
  payload: Payload,
  said: { context?: string },
) {
  return withKeelson({ withTools: false, background: false }, async (keelson) => {
    const caller = await keelson.host.identifyClient(locateClient(name, payload));
    if (caller.workplace?.excluded) return;
    const methods = keelson.as(caller);
    said.context = (await contextAt(moment, methods, payload)) || undefined;
    await captureAt(moment, methods, hooks, payload);
  });
}
