import { z } from "zod";
import type { EntityKind } from "./entity-kind.js";
import { FULL_GRANT, type Grant } from "./grant.js";
import { type Trust, WORK_PERMISSIONS } from "./trust.js";

/** A named grant, so that making a key takes one word. */
export const Profile = z.enum([
  "read-only",
  "proposer",
  "agent",
  "service",
  "app",
  "auditor",
  "relay",
  "person",
  "reviewer",
  "owner",
]);
export type Profile = z.infer<typeof Profile>;

const READER: Grant = {
  permissions: ["memory:read"],
  projects: "all",
  domains: "all",
  tools: [],
  apps: [],
  controls: [],
  sensitivity: "internal",
};

const AGENT: Grant = {
  ...READER,
  permissions: WORK_PERMISSIONS,
  tools: "all",
  controls: ["status"],
};

/** The grant that each profile stands for. */
export const PROFILE_GRANTS: Readonly<Record<Profile, Grant>> = {
  "read-only": READER,
  proposer: { ...READER, permissions: ["memory:read", "memory:propose"] },
  agent: AGENT,
  service: { ...AGENT, permissions: [...WORK_PERMISSIONS, "runs:verify"] },
  app: { ...READER, permissions: ["events:write"] },
  auditor: { ...READER, permissions: ["events:read", "query"] },
  relay: {
    ...FULL_GRANT,
    permissions: [...WORK_PERMISSIONS, "events:read", "memory:review"],
    sensitivity: "private",
  },
  // The key adds no limit, so it allows whatever its entity may do, now or later.
  person: FULL_GRANT,
  reviewer: {
    ...READER,
    permissions: [
      "memory:read",
      "memory:propose",
      "memory:write",
      "memory:review",
      "events:read",
      "query",
      "runs:report",
      "runs:verify",
    ],
    controls: ["status", "approve"],
    sensitivity: "private",
  },
  owner: FULL_GRANT,
};

/**
 * For each profile, the kind of entity that holds such a key, and the least trust that a new holder
 * starts with.
 */
export const PROFILE_HOLDERS: Readonly<Record<Profile, { kind: EntityKind; trust: Trust }>> = {
  "read-only": { kind: "agent", trust: "sub-user" },
  proposer: { kind: "agent", trust: "sub-user" },
  agent: { kind: "agent", trust: "sub-user" },
  service: { kind: "service", trust: "sub-user" },
  app: { kind: "service", trust: "sub-user" },
  auditor: { kind: "service", trust: "sub-user" },
  relay: { kind: "service", trust: "delegate" },
  person: { kind: "person", trust: "trusted-user" },
  reviewer: { kind: "person", trust: "delegate" },
  owner: { kind: "person", trust: "admin" },
};
