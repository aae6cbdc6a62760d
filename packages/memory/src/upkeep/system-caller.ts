import { type Caller, OWNER } from "@keelson/core-contracts";

/** Keelson itself, at work with nobody asking. It reaches every record, and its words are no person's. */
export const SYSTEM_CALLER: Caller = {
  ...OWNER,
  entityId: "keelson",
  speaksAs: { user: "agent", system: "agent" },
};
