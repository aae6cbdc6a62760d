import { artifactFault, VersionedName } from "@keelson/artifact-store";
import {
  coreFault,
  defineOperation,
  type OperationContext,
  ProjectName,
  resolveDefaultProject,
  TimeZone,
  toIso,
  toStoredCaller,
} from "@keelson/core-contracts";
import type { Jobs } from "@keelson/jobs";
import { Cron } from "@keelson/jobs";
import { listRunProgress, RunProgress, runFault } from "@keelson/runs";
import { requireNoCredential } from "@keelson/safety";
import { z } from "zod";
import { resolveInputs } from "../definition/inputs.js";
import { WorkflowName } from "../definition/workflow.js";
import type { WorkflowDeps } from "../deps.js";
import { DetailedRunReport, readDetailedReport } from "../detailed-report.js";
import { RunBudget } from "../events.js";
import { findInstalledWorkflow } from "../installed.js";
import { AttachedField, RunOptions } from "../operations.js";
import { driveRun } from "../start-workflow.js";
import { ALL_SCHEDULES, getLocalTimeZone, isSchedulePaused } from "./schedule.js";
import { type Schedules, toJobId } from "./schedules.js";

type Services = { workflows: WorkflowDeps; schedules: Schedules; jobs: Jobs };
const operation = defineOperation<Services>();
const MANAGE_ACCESS = { permission: "store:manage", effect: "write" } as const;

const DEFAULT_BUDGET: RunBudget = { steps: 1000, tokens: 100_000, seconds: 3600 };

const name = WorkflowName.describe("The schedule's name.");
const time = z.iso.datetime().optional();

const ScheduleSummary = z.object({
  id: z.string().optional().describe("For one of your own, by which to redact it."),
  name: z.string(),
  description: z.string(),
  builtIn: z.boolean(),
  cron: z.string(),
  timeZone: z.string(),
  paused: z.boolean().describe("By itself, or with all the others."),
  nextAt: time.describe("If it is past, no worker has been up since."),
  ranAt: time,
  note: z.string().optional().describe("What it did then."),
  error: z.string().optional(),
  lastRun: RunProgress.pick({ id: true, state: true }).optional(),
  inputs: z.record(z.string(), z.unknown()).optional(),
  budget: RunBudget.optional(),
});
const ScheduleList = z.object({
  paused: z.boolean().describe("The switch for all of them."),
  schedules: z.array(ScheduleSummary),
});

async function listSchedules(
  { workflows: deps, schedules, jobs, caller }: Services & OperationContext,
  only?: string,
) {
  const [{ all, arePaused }, recurring] = [await schedules.list(), await jobs.recurring()];
  const listed: z.infer<typeof ScheduleSummary>[] = [];
  for (const schedule of all.filter((one) => one.name === (only ?? one.name))) {
    const { name, cron, timeZone, builtIn, work, paused = false } = schedule;
    const { nextAt, since, note, error } = recurring.find(({ id }) => id === toJobId(name)) ?? {};
    const last = await schedules.findLastRun(schedule);
    const [run] =
      last && work
        ? await listRunProgress(deps, caller, {
            id: last.run,
            project: work.project,
            limit: 1,
          }).catch(() => [])
        : [];
    listed.push({
      name,
      cron,
      timeZone,
      note,
      error,
      builtIn: builtIn !== undefined,
      paused: paused || arePaused,
      budget: work?.budget,
      id: schedule.id,
      inputs: work?.inputs,
      description: builtIn?.description ?? `Runs ${work?.workflow} in project ${work?.project}.`,
      nextAt: nextAt === undefined ? undefined : toIso(nextAt),
      ranAt: since !== undefined && (note ?? error) !== undefined ? toIso(since) : undefined,
      lastRun: run && { id: run.id, state: run.state },
    });
  }
  return { paused: arePaused, schedules: listed };
}

async function requireSchedule(schedules: Schedules, name: string) {
  const found = (await schedules.list()).all.find((one) => one.name === name);
  if (found) return found;
  throw artifactFault(
    "not_installed",
    `There is no schedule called ${name}. See: keelson schedule list`,
  );
}

const defineSwitchOperation = (verb: "pause" | "resume", summary: string) =>
  operation({
    name: `schedule_${verb}`,
    summary,
    ...MANAGE_ACCESS,
    input: z.strictObject({
      name: name.optional().describe("By default, the switch for all of them."),
    }),
    output: ScheduleList,
    async run(services, { name = ALL_SCHEDULES }) {
      if (name !== ALL_SCHEDULES) await requireSchedule(services.schedules, name);
      await services.schedules.change(services.caller, name, async (stored) => ({
        ...stored,
        paused: verb === "pause",
      }));
      return listSchedules(services, name === ALL_SCHEDULES ? undefined : name);
    },
  });

/** The operations that list, set, run, pause and remove schedules. */
export const scheduleOperations = {
  scheduleList: operation({
    name: "schedule_list",
    summary: "List the schedules, when each runs next, and what it last did.",
    permission: "store:manage",
    effect: "read",
    input: z.strictObject({}),
    output: ScheduleList,
    run: (services) => listSchedules(services),
  }),

  scheduleSet: operation({
    name: "schedule_set",
    summary:
      "Run an installed workflow at set times, or change a schedule. What you leave out stays.",
    ...MANAGE_ACCESS,
    input: RunOptions.extend({
      name,
      cron: Cron.optional().describe('When, such as "0 7 * * 1-5" or @daily.'),
      timeZone: TimeZone.optional().describe("By default, this machine's."),
      workflow: VersionedName.optional().describe(
        "Its name, for the version that is installed each time, or NAME@VERSION. By default the schedule's.",
      ),
      project: ProjectName.optional().describe("By default, your git repository."),
    }),
    output: ScheduleList,
    async run(services, { name, cron, timeZone, ...given }) {
      const { workflows: deps, schedules, caller } = services;
      const isBuiltIn = (await schedules.list()).all.some(
        (one) => one.name === name && one.builtIn,
      );
      if (
        name === ALL_SCHEDULES ||
        (isBuiltIn && Object.values(given).some((value) => value !== undefined))
      )
        throw coreFault(
          "invalid_input",
          `${name} is Keelson's own${isBuiltIn ? ", and only its times can change" : ""}. Choose another name.`,
        );

      await schedules.change(caller, name, async (stored, tx) => {
        const times = {
          cron: cron ?? stored?.cron,
          timeZone: timeZone ?? stored?.timeZone,
          paused: stored?.paused,
        };
        if (isBuiltIn) return times;
        if (!times.cron) throw coreFault("invalid_input", "cron is required for a new schedule.");
        const was = stored?.work;
        const {
          workflow = was?.workflow ?? name,
          project = was?.project ?? resolveDefaultProject(caller),
          priority = was?.priority,
        } = given;
        const { inputs: declared = {} } = (await findInstalledWorkflow(deps, workflow, project, tx))
          .workflow;
        const kept = Object.entries(was?.inputs ?? {}).filter(([input]) => input in declared);
        const inputs = { ...Object.fromEntries(kept), ...given.inputs };
        resolveInputs(declared, inputs);
        await requireNoCredential("An input", inputs);
        const usual = was?.budget ?? DEFAULT_BUDGET;
        const budget = {
          steps: given.maxSteps ?? usual.steps,
          tokens: given.maxTokens ?? usual.tokens,
          seconds: given.maxSeconds ?? usual.seconds,
        };
        const work = {
          workflow,
          project,
          inputs,
          budget,
          priority,
          caller: toStoredCaller(caller),
          folder: was?.folder ?? deps.surroundings().folder,
        };
        return { ...times, timeZone: times.timeZone ?? getLocalTimeZone(), work };
      });
      return listSchedules(services, name);
    },
  }),

  scheduleRun: operation({
    name: "schedule_run",
    summary: "Do a schedule's work now, as it would be done unattended.",
    ...MANAGE_ACCESS,
    usesTools: true,
    input: z.strictObject({ name, attached: AttachedField }),
    output: z.object({ note: z.string(), run: DetailedRunReport.optional() }),
    async run({ workflows: deps, schedules, jobs, caller, signal }, { name, attached }) {
      const schedule = await requireSchedule(schedules, name);
      if (await isSchedulePaused(deps, name))
        throw runFault(
          "run_paused",
          `${name} is paused, by itself or with all the others. See: keelson schedule resume --help`,
        );
      await deps.database.transaction(schedules.sync);
      if (!(await jobs.runNow(toJobId(name), signal)))
        return { note: "Another process is doing it now." };
      signal.throwIfAborted();

      const { note = "" } = (await jobs.recurring()).find(({ id }) => id === toJobId(name)) ?? {};
      const last = await schedules.findLastRun(schedule);
      if (!last) return { note };
      await driveRun(deps, caller, last.run, { signal, attached });
      return { note, run: await readDetailedReport(deps, caller, last.run) };
    },
  }),

  schedulePause: defineSwitchOperation(
    "pause",
    "Stop a schedule, or all unattended work, before its next step.",
  ),
  scheduleResume: defineSwitchOperation(
    "resume",
    "Let a paused schedule, or all unattended work, go on.",
  ),

  scheduleRemove: operation({
    name: "schedule_remove",
    summary: "Start no more runs on a schedule. One that is under way goes on.",
    ...MANAGE_ACCESS,
    input: z.strictObject({ name }),
    output: z.object({ name: z.string() }),
    async run({ schedules, caller }, { name }) {
      if ((await requireSchedule(schedules, name)).builtIn)
        throw coreFault(
          "invalid_input",
          `${name} is built in. Stop it with: keelson schedule pause ${name}`,
        );
      await schedules.remove(caller, name);
      return { name };
    },
  }),
};
