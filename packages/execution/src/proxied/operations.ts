import {
  coreFault,
  defineOperation,
  localInstant,
  ProjectName,
} from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { StepRunnerDeps } from "../steps/step-runner.js";
import { Grouping, type Prices, UsageRow, usageOf } from "./usage.js";

const operation = defineOperation<StepRunnerDeps & { prices: Prices }>();

export const usageOperations = {
  usage: operation({
    name: "usage",
    summary: "Add up the tokens and the spend of requests through the gateway.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({
      by: z
        .array(Grouping)
        .default(Grouping.options)
        .describe("What to tell apart. By default, all three."),
      project: ProjectName.optional().describe("Only this project. By default, every one."),
      since: localInstant("start").optional().describe("Only from this ISO date on."),
      until: localInstant("end").optional().describe("Only up to this one."),
    }),
    output: z.object({ rows: z.array(UsageRow) }),
    async run(services, { until, ...query }) {
      const { caller, prices } = services;
      if (caller.onBehalfOf)
        throw coreFault("scope_denied", "Usage covers every end user, so ask without naming one.");
      return {
        rows: await usageOf(services, prices, caller, {
          ...query,
          before: until === undefined ? undefined : until + 1,
        }),
      };
    },
  }),
};
