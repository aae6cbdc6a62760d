import { z } from "zod";
import { FULL_GRANT, type Grant } from "./grant.js";

/** A named grant, so that making a key takes one word. */
export const Profile = z.enum([
  "read-only",
  "proposer",
  "agent",
  "service",
  "app",
  "auditor",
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

const WORK = [
  "memory:read",
  "memory:propose",
  "memory:write",
  "runs:start",
  "runs:report",
  "events:write",
  "query",
] as const;
const AGENT: Grant = { ...READER, permissions: WORK, tools: "all", controls: ["status"] };

export const PROFILE_GRANTS: Readonly<Record<Profile, Grant>> = {
  "read-only": READER,
  proposer: { ...READER, permissions: ["memory:read", "memory:propose"] },
  agent: AGENT,
  service: { ...AGENT, permissions: [...WORK, "runs:verify"] },
  app: { ...READER, permissions: ["events:write"] },
  auditor: { ...READER, permissions: ["events:read", "query"] },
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
