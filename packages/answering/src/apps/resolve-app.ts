import { allows, type Caller, coreFault, OWN_APP } from "@keelson/core-contracts";
import { historyFault } from "../faults.js";

/**
 * Returns the app that a caller acts as: the named one, or else the only one that its key is for.
 * Throws if the key does not allow it.
 */
export function resolveApp({ grant: { apps } }: Caller, named?: string): string {
  const app = named ?? (apps !== "all" && apps.length === 1 ? apps[0] : undefined);
  if (app === undefined)
    throw coreFault("invalid_input", "app is required, since this key is for no one app.");
  if (app === OWN_APP)
    throw historyFault("app_denied", `app://${OWN_APP} is Keelson's own. Choose another name.`);
  if (allows(apps, app)) return app;
  const open = [...apps].map((one) => `app://${one}`).join(", ") || "no app";
  throw historyFault(
    "app_denied",
    `This key is for ${open}, and not app://${app}. See: keelson key create --app`,
  );
}
