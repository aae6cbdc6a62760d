import {
  createInstalledStore,
  INSTALL_ACCESS,
  InstalledSummary,
  InstallProjectField,
  InstallResult,
  summariseInstalled,
  VersionedName,
} from "@keelson/artifact-store";
import type { Registry } from "@keelson/capabilities";
import type { Caller } from "@keelson/core-contracts";
import {
  coreFault,
  defineOperation,
  Id,
  isOwnActor,
  Name,
  ProjectField,
  parse,
  requirePermission,
  requireScope,
} from "@keelson/core-contracts";
import { readHalt, requireRunStart, requireUnnarrowed, sendSignal } from "@keelson/runs";
import type { Seen } from "@keelson/safety";
import { requireNoCredential } from "@keelson/safety";
import { z } from "zod";
import { resolveInputs } from "./definition/inputs.js";
import { Priority, Workflow } from "./definition/workflow.js";
import type { WorkflowDeps } from "./deps.js";
import { DetailedRunReport, readDetailedReport } from "./detailed-report.js";
import { RunBudget } from "./events.js";
import { hearWorkflow } from "./hear-workflow.js";
import { findInstalledWorkflow, WorkflowKind } from "./installed.js";
import { Prediction } from "./prediction.js";
import { createRunControl } from "./run-control.js";
import { simulateWorkflow } from "./simulate-workflow.js";
import { type AuthoredWorkflow, driveRun, hasEnded, runWorkflow } from "./start-workflow.js";

const operation = defineOperation<{ workflows: WorkflowDeps }>();

const Definition = z.record(z.string(), z.unknown()).describe("A workflow, as data.");
const Inputs = z
  .record(z.string(), z.unknown())
  .optional()
  .describe("A value for one of its inputs.");
/** The `attached` field of an operation that drives a run. */
export const AttachedField = z
  .boolean()
  .optional()
  .describe("Pause it if you leave. By default a worker goes on with it.");

/** The options that `workflow_run` and a schedule share. */
export const RunOptions = z.strictObject({
  inputs: Inputs,
  maxSteps: RunBudget.shape.steps.describe("The most calls and prompts."),
  maxTokens: RunBudget.shape.tokens.describe("The most tokens."),
  maxSeconds: RunBudget.shape.seconds.describe("The most time at work."),
  priority: Priority.optional().describe(
    "Of the runs that wait for a worker, the highest goes first.",
  ),
});

const WorkflowChoice = z.strictObject({
  workflow: VersionedName.optional(),
  definition: Definition.optional().describe("In place of a name: the workflow itself."),
  inputs: Inputs,
  project: ProjectField,
});

async function resolveWorkflow(
  deps: WorkflowDeps,
  caller: Caller,
  { workflow, definition, project }: z.output<typeof WorkflowChoice>,
): Promise<AuthoredWorkflow> {
  requireScope(caller, project, "internal");
  if (definition && !workflow)
    return { workflow: parse(Workflow, definition), origin: caller.speaksAs.user };
  if (workflow && !definition) return findInstalledWorkflow(deps, workflow, project);
  throw coreFault("invalid_input", "workflow or definition must say what to run, and not both.");
}

/** The operations that run, resume, simulate and install workflows. */
export const workflowOperations = {
  workflowRun: operation({
    name: "workflow_run",
    summary: "Run a workflow until it ends, or has to wait.",
    permission: "runs:start",
    effect: "write",
    usesTools: true,
    input: WorkflowChoice.extend({
      ...RunOptions.shape,
      detach: z.boolean().optional().describe("Only queue it, for keelson serve or mcp to run."),
      attached: AttachedField,
    }),
    output: DetailedRunReport,
    async run(
      { workflows: deps, caller, signal },
      { maxSteps: steps, maxTokens: tokens, maxSeconds: seconds, detach, ...input },
    ) {
      const start = {
        ...input,
        ...(await resolveWorkflow(deps, caller, input)),
        budget: { steps, tokens, seconds },
      };
      return runWorkflow(
        deps,
        caller,
        start,
        detach ? undefined : { signal, attached: input.attached },
      );
    },
  }),

  workflowResume: operation({
    name: "workflow_resume",
    summary: "Go on with a workflow's run here, after a crash, a pause or an answer.",
    permission: "runs:start",
    effect: "write",
    usesTools: true,
    input: z.strictObject({ id: Id.describe("The run's id."), attached: AttachedField }),
    output: DetailedRunReport,
    async run({ workflows: deps, caller, signal, onProgress }, { id, attached }) {
      const { journal, database, jobs } = deps;
      const { actor, project } = await requireRunStart(journal, database, caller, id);
      if (!isOwnActor(caller, actor)) requireUnnarrowed(caller);
      if (!(await hasEnded(deps, id))) {
        if ((await readHalt(journal, database, { id, project })) === "paused") {
          requirePermission(caller, "control:resume");
          await sendSignal(createRunControl(deps), caller, id, "resume");
        }
        await database.transaction((tx) => jobs.wake(tx, id));
        const onBusy = () =>
          onProgress?.({
            task: "Another process has the run, or died with it. Waiting for its lease",
          });
        await driveRun(deps, caller, id, { signal, attached, onBusy });
      }
      const report = await readDetailedReport(deps, caller, id);
      if (report.workflow || report.status === "redacted") return report;
      throw coreFault(
        "invalid_input",
        `${id} is not a workflow's run, so it cannot be taken up again.`,
      );
    },
  }),

  workflowSimulate: operation({
    name: "workflow_simulate",
    summary: "Predict a workflow's steps and verdicts. Nothing runs, and nothing is allowed by it.",
    permission: "runs:start",
    effect: "read",
    usesTools: true,
    input: WorkflowChoice.extend({
      unattended: z.boolean().optional().describe("As a schedule would run it."),
    }),
    output: z.object({
      status: z.literal("predicted"),
      name: z.string(),
      steps: z.array(Prediction),
      isCut: z.boolean().describe("Only the first 500 are shown."),
    }),
    async run({ workflows: deps, caller }, input) {
      const { workflow, origin } = await resolveWorkflow(deps, caller, input);
      const inputs = resolveInputs(workflow.inputs, input.inputs);
      const context = {
        ...deps.surroundings(),
        caller,
        project: input.project,
        run: "predicted",
        hasClient: false,
        schedule: input.unattended ? workflow.name : undefined,
      };
      const seen: Seen[] = [];
      const open = (registry?: Registry) =>
        deps.checkpoint.openConversation(context, { registry, seen });
      await hearWorkflow(open(), { workflow, origin }, inputs);
      return {
        status: "predicted" as const,
        name: workflow.name,
        ...(await simulateWorkflow(await deps.openTools(), open, workflow, inputs)),
      };
    },
  }),

  workflowInstall: operation({
    name: "workflow_install",
    summary: "Keep a workflow under its name, as a new version if it has changed.",
    ...INSTALL_ACCESS,
    input: z.strictObject({ definition: Definition, project: InstallProjectField }),
    output: InstallResult,
    async run({ workflows: deps, caller }, { definition, project }) {
      const workflow = parse(Workflow, definition);
      await requireNoCredential("The workflow", workflow);
      const { installed, changed } = await deps.database.transaction((tx) =>
        createInstalledStore(deps, WorkflowKind).put(tx, caller, workflow, project),
      );
      return { ...summariseInstalled(installed), changed };
    },
  }),

  workflowList: operation({
    name: "workflow_list",
    summary: "List the workflows that a project can run.",
    permission: "runs:start",
    effect: "read",
    input: z.strictObject({ project: ProjectField }),
    output: z.object({ installed: z.array(InstalledSummary) }),
    async run({ workflows: deps, caller }, { project }) {
      requireScope(caller, project, "internal");
      return {
        installed: (await createInstalledStore(deps, WorkflowKind).listActive(project)).map(
          summariseInstalled,
        ),
      };
    },
  }),

  workflowShow: operation({
    name: "workflow_show",
    summary: "Show a workflow's definition and versions.",
    permission: "runs:start",
    effect: "read",
    input: z.strictObject({ name: VersionedName, project: ProjectField }),
    output: InstalledSummary.extend({
      definition: Definition,
      versions: z.array(InstalledSummary),
    }),
    async run({ workflows: deps, caller }, { name, project }) {
      requireScope(caller, project, "internal");
      const store = createInstalledStore(deps, WorkflowKind);
      const found = await store.find(name, project);
      return {
        ...summariseInstalled(found),
        definition: parse(Workflow, found.body),
        versions: (await store.listVersions(found)).map(summariseInstalled),
      };
    },
  }),

  workflowRemove: operation({
    name: "workflow_remove",
    summary: "Let no more runs of a workflow start. Those under way go on.",
    ...INSTALL_ACCESS,
    input: z.strictObject({ name: Name.describe("Its name."), project: InstallProjectField }),
    output: InstalledSummary,
    run: async ({ workflows: deps, caller }, { name, project }) =>
      summariseInstalled(
        await deps.database.transaction((tx) =>
          createInstalledStore(deps, WorkflowKind).remove(tx, caller, name, project),
        ),
      ),
  }),
};
