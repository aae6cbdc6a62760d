import { defineOperation } from "@keelson/core-contracts";
import { loadComponents } from "@keelson/execution";
import { judgeTool, strayArguments, Verdict } from "@keelson/safety";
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
    async run(services) {
      const { registry, checkpoint } = services;
      await loadComponents(services, registry);
      const [policy, tools] = [checkpoint.deps.policy(), [...registry.tools.values()]];
      const misspelt = tools.flatMap((tool) =>
        strayArguments(policy, tool).map((argument) => ({
          ...{ code: "argument_unknown", severity: "error", subject: tool.name },
          message: `The policy has a rule for ${argument}, which is no argument of ${tool.name}, so it checks nothing.`,
        })),
      );
      return {
        tools: tools.map(({ name, source, description }) => ({
          name,
          source,
          description,
          policy: judgeTool(policy, name),
        })),
        findings: [...registry.findings, ...misspelt],
      };
    },
  }),
};
