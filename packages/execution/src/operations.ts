import { buildTextSchema, defineOperation, Id, ProjectField } from "@keelson/core-contracts";
import { requireUnnarrowed } from "@keelson/runs";
import { AttachedField, DetailedRunReport, readDetailedReport } from "@keelson/workflows";
import { z } from "zod";
import type { AgentDeps } from "./loop/deps.js";
import { runAgent } from "./loop/run-agent.js";

const operation = defineOperation<{ agent: AgentDeps }>();

/** The operations that carry out a task, and show a run's report. */
export const executionOperations = {
  run: operation({
    name: "run",
    summary: "Carry out a task with the configured model and tools, through the checkpoint.",
    permission: "runs:start",
    effect: "write",
    usesTools: true,
    input: z.strictObject({
      task: buildTextSchema(100_000).describe("What to do, in plain words."),
      project: ProjectField,
      maxTurns: z.int().min(1).max(1000).default(20).describe("The most times to ask the model."),
      contextTokens: z
        .int()
        .min(200)
        .optional()
        .describe("The most tokens to send at a time. Older turns are compacted to fit."),
      plan: z.boolean().optional().describe("Have the model write a workflow first, and run that."),
      simulate: z.boolean().optional().describe("Only plan, and predict each step's verdict."),
      attached: AttachedField.describe(
        "With plan: pause it if you leave. By default a worker goes on with it.",
      ),
    }),
    output: DetailedRunReport,
    async run({ agent, caller, signal }, input) {
      return readDetailedReport(agent, caller, await runAgent(agent, caller, { ...input, signal }));
    },
  }),

  runsShow: operation({
    name: "runs_show",
    summary: "Tell what happened in a run, from the journal.",
    permission: "events:read",
    effect: "read",
    input: z.strictObject({ id: Id.describe("The run's id.") }),
    output: DetailedRunReport,
    run: ({ agent, caller }, { id }) => readDetailedReport(agent, requireUnnarrowed(caller), id),
  }),
};
