import {
  buildLocalInstantSchema,
  coreFault,
  defineOperation,
  Id,
  ProjectField,
  ProjectName,
} from "@keelson/core-contracts";
import { z } from "zod";
import { requireUnnarrowed } from "./reading/require-run.js";
import { listRuns, RunList } from "./reports/list-runs.js";
import type { Prices } from "./reports/prices.js";
import { OutcomeClaim, reportOutcome } from "./reports/report-outcome.js";
import { Grouping, sumUsage, UsageRow } from "./reports/usage.js";
import type { ControlDeps, RunSignal } from "./signals/control.js";
import { listRunProgress, RunProgress, sendSignal } from "./signals/control.js";

const operation = defineOperation<{ runs: ControlDeps; prices: Prices }>();

const id = Id.describe("The run's id.");

const defineSignalOperation = (signal: RunSignal, summary: string) =>
  operation({
    name: `runs_${signal}`,
    summary,
    permission: `control:${signal}`,
    effect: "write",
    input: z.strictObject({ id }),
    output: RunProgress,
    run: ({ runs, caller }, { id }) => sendSignal(runs, caller, id, signal),
  });

/** Listing runs, reporting their outcomes, signalling them, and adding up what they used. */
export const runOperations = {
  runsList: operation({
    name: "runs_list",
    summary: "List a project's runs, newest first.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({
      project: ProjectField,
      limit: z.int().min(1).max(1000).default(20).describe("The most runs to return."),
      cursor: z.string().optional().describe("Where the last page ended."),
    }),
    output: RunList,
    run: ({ runs, caller }, input) => listRuns(runs, requireUnnarrowed(caller), input),
  }),

  runsReport: operation({
    name: "runs_report",
    summary: "Report whether a run did what it should, and what checked that.",
    permission: "runs:report",
    effect: "write",
    atomic: true,
    input: OutcomeClaim,
    output: z.object({
      id: z.string(),
      verified: z.boolean(),
      reason: z.string().optional().describe("Why it is only a claim."),
    }),
    run: ({ runs, caller }, claim) => reportOutcome(runs, caller, claim),
  }),

  runsStatus: operation({
    name: "runs_status",
    summary: "Say whether a run, or each of a project's newest, is going, paused or over.",
    permission: "control:status",
    effect: "read",
    input: z.strictObject({
      id: id.optional(),
      project: ProjectField,
      limit: z.int().min(1).max(100).default(10).describe("The most runs to return."),
    }),
    output: z.object({ runs: z.array(RunProgress) }),
    run: async ({ runs, caller }, input) => ({ runs: await listRunProgress(runs, caller, input) }),
  }),

  runsPause: defineSignalOperation(
    "pause",
    "Stop a run before its next step, until it is resumed.",
  ),
  runsResume: defineSignalOperation("resume", "Let a paused run go on."),
  runsCancel: defineSignalOperation("cancel", "End a run, for good."),

  usage: operation({
    name: "usage",
    summary: "Add up the tokens and the spend of requests to models.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({
      by: z
        .array(Grouping)
        .default(Grouping.options)
        .describe("What to tell apart. By default, all of them."),
      project: ProjectName.optional().describe("Only this project. By default, every one."),
      since: buildLocalInstantSchema("start").optional().describe("Only from this ISO date on."),
      until: buildLocalInstantSchema("end").optional().describe("Only up to this one."),
    }),
    output: z.object({ rows: z.array(UsageRow) }),
    async run({ runs, prices, caller }, { until, ...query }) {
      if (caller.onBehalfOf)
        throw coreFault("scope_denied", "Usage covers every end user, so ask without naming one.");
      const before = until === undefined ? undefined : until + 1;
      return { rows: await sumUsage(runs, prices, caller, { ...query, before }) };
    },
  }),
};
