import { defineOperation, FULL_GRANT } from "@keelson/core-contracts";
import { judge, Verdict } from "@keelson/safety";
import { z } from "zod";
import type { Services } from "../services.js";
import { Readiness, readinessOf } from "./readiness.js";

const operation = defineOperation<Services>();

export const readinessOperations = {
  status: operation({
    name: "status",
    summary: "Say which subsystems are ready, and why the others are not.",
    permission: "store:manage",
    effect: "read",
    usesTools: true,
    input: z.strictObject({}),
    output: Readiness,
    run: readinessOf,
  }),

  toolsList: operation({
    name: "tools_list",
    summary: "List the configured tools, what the policy says of each, and the audit's findings.",
    permission: "store:manage",
    effect: "read",
    usesTools: true,
    input: z.strictObject({}),
    output: z.object({
      tools: z.array(
        z.object({
          name: z.string(),
          source: z.string(),
          description: z.string(),
          policy: Verdict,
        }),
      ),
      findings: z.array(
        z.object({
          code: z.string(),
          severity: z.string(),
          subject: z.string(),
          message: z.string(),
        }),
      ),
    }),
    run: async ({ registry, policy }) => ({
      tools: [...registry.tools.values()].map(({ name, source, description }) => {
        return { name, source, description, policy: judge(policy, FULL_GRANT, { name }) };
      }),
      findings: [...registry.findings],
    }),
  }),
};
