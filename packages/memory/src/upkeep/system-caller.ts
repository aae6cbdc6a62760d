import { type Caller, OWNER } from "@keelson/core-contracts";

/**
 * The caller for Keelson's own background work. It may reach every record, and what it writes has
 * the origin `agent`.
 */
export const SYSTEM_CALLER: Caller = {
  ...OWNER,
  entityId: "keelson",
  speaksAs: { user: "agent", system: "agent" },
};
