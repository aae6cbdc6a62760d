import { defineOperation, Id, ProjectField, prose } from "@keelson/core-contracts/internal";
import { z } from "zod";
import { Account } from "./accounts/account.js";
import { RunList } from "./accounts/list-runs.js";
import { Report } from "./accounts/report-outcome.js";
import { unnarrowed } from "./accounts/unnarrowed.js";
import type { Agent } from "./agent.js";
import { Attached } from "./workflows/operations.js";

const operation = defineOperation<{ agent: Agent }>();

export const executionOperations = {
  run: operation({
    name: "run",
    summary: "Carry out a task with the configured model and tools, through the checkpoint.",
    permission: "runs:start",
    effect: "write",
    usesTools: true,
    input: z.strictObject({
      task: prose(100_000).describe("What to do, in plain words."),
      project: ProjectField,
      maxTurns: z.int().min(1).max(1000).default(20).describe("The most times to ask the model."),
      contextTokens: z
        .int()
        .min(200)
        .optional()
        .describe("The most tokens to send at a time. Older turns are compacted to fit."),
      plan: z.boolean().optional().describe("Have the model write a workflow first, and run that."),
      simulate: z.boolean().optional().describe("Only plan, and predict each step's verdict."),
      attached: Attached.describe(
        "With plan: pause it if you leave. By default a worker goes on with it.",
      ),
    }),
    output: Account,
    async run({ agent, caller, signal }, input) {
      return agent.account(caller, await agent.run(caller, { ...input, signal }));
    },
  }),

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
    run: ({ agent, caller }, input) => agent.list(unnarrowed(caller), input),
  }),

  runsShow: operation({
    name: "runs_show",
    summary: "Tell what happened in a run, from the journal.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({ id: Id.describe("The run's id.") }),
    output: Account,
    run: ({ agent, caller }, { id }) => agent.account(unnarrowed(caller), id),
  }),

  runsReport: operation({
    name: "runs_report",
    summary: "Report whether a run did what it should, and what checked that.",
    permission: "runs:report",
    effect: "write",
    input: Report,
    output: z.object({
      id: z.string(),
      verified: z.boolean(),
      reason: z.string().optional().describe("Why it is only a claim."),
    }),
    run: ({ agent, caller }, report) => agent.report(caller, report),
  }),
};
