import { defineOperation } from "@keelson/core-contracts";
import { Finding, Forecast, findings, forecasts } from "@keelson/diagnostics";
import { loadComponents } from "@keelson/execution";
import { judgeTool, Verdict } from "@keelson/safety";
import { z } from "zod";
import { describeStrayRules } from "../gate/stray-rules.js";
import { Anatomy, readAnatomy } from "./anatomy.js";
import type { StatusDeps } from "./deps.js";
import { checkReadiness, Readiness } from "./readiness.js";

const operation = defineOperation<StatusDeps>();

export const readinessOperations = {
  status: operation({
    name: "status",
    summary:
      "Show what Keelson is made of, what is ready, what is going wrong, and what is to be expected.",
    permission: "store:manage",
    effect: "read",
    usesTools: true,
    input: z.strictObject({}),
    output: Readiness.extend({
      anatomy: Anatomy,
      findings: z.array(Finding),
      forecasts: z.array(Forecast),
    }),
    async run(services) {
      const readiness = await checkReadiness(services);
      // The rest needs the database, and the reply must report that the database has failed.
      if (!readiness.ready) return { ...readiness, anatomy: [], findings: [], forecasts: [] };
      const { diagnostics } = services;
      return {
        ...readiness,
        anatomy: await readAnatomy(services),
        findings: await findings(diagnostics),
        forecasts: await forecasts(diagnostics),
      };
    },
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
      const [policy, tools] = [checkpoint.policy(), [...registry.tools.values()]];
      const misspelt = tools.flatMap((tool) =>
        describeStrayRules(policy, tool).map((message) => ({
          code: "argument_unknown",
          severity: "error",
          subject: tool.name,
          message,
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
