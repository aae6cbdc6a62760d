import { z } from "zod";
import { FULL_GRANT, type Grant } from "./grant.js";

/** A named grant, so that making a key takes one word. */
export const Profile = z.enum(["read-only", "proposer", "agent", "reviewer", "owner"]);
export type Profile = z.infer<typeof Profile>;

const READER: Grant = {
  permissions: ["memory:read"],
  projects: "all",
  domains: "all",
  tools: [],
  controls: [],
  sensitivity: "internal",
};

export const PROFILE_GRANTS: Readonly<Record<Profile, Grant>> = {
  "read-only": READER,
  proposer: { ...READER, permissions: ["memory:read", "memory:propose"] },
  agent: {
    ...READER,
    permissions: ["memory:read", "memory:propose", "memory:write", "runs:start"],
    tools: "all",
    controls: ["status"],
  },
  reviewer: {
    ...READER,
    permissions: ["memory:read", "memory:propose", "memory:write", "memory:review", "events:read"],
    controls: ["status", "approve"],
    sensitivity: "private",
  },
  owner: FULL_GRANT,
};
