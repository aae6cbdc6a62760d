import {
  buildTextSchema,
  defineOperation,
  Name,
  Path,
  ProjectField,
  requirePermission,
} from "@keelson/core-contracts";
import { AttachedField, DetailedRunReport, type WorkflowDeps } from "@keelson/workflows";
import { z } from "zod";
import type { LearningDeps } from "../deps.js";
import { compileMacro } from "./compile.js";
import { parseTurns } from "./following/macro-state.js";
import { recordedTurns } from "./following/recorded-turns.js";
import { replayMacros } from "./following/replay.js";
import { addRunSavings, NO_SAVINGS, Savings } from "./following/savings.js";
import { findMacro, loadMacros } from "./load-macros.js";
import type { Macro } from "./macro.js";
import { MAX_RUNS } from "./mining/examples.js";
import { mineMacros } from "./mining/mine.js";
import { runMacro } from "./run-macro.js";
import {
  addProductionRecords,
  MacroSummary,
  MacroView,
  toMacroSummary,
  toMacroView,
} from "./view.js";

const operation = defineOperation<{ learning: LearningDeps; workflows: WorkflowDeps }>();

const Named = z.strictObject({
  name: Name.describe("A macro's name or id."),
  project: ProjectField,
});
const Arguments = z.record(z.string(), z.unknown());
const SetOff = z.object({
  after: z.string().describe("The id of the recorded call whose result set the macro off."),
});
const ReplayedCall = SetOff.extend({ name: z.string(), arguments: Arguments });

/** The `macro_…` operations, for a host to serve. They need `learning` and `agent` services. */
export const macroOperations = {
  macroMine: operation({
    name: "macro_mine",
    summary:
      "Find the tool calls that repeat in verified runs, and keep those that pass validation.",
    permission: "store:manage",
    effect: "write",
    usesTools: true,
    input: z.strictObject({
      project: ProjectField,
      limit: z
        .int()
        .min(1)
        .max(100_000)
        .optional()
        .describe(`How many of the latest verified runs. ${MAX_RUNS} by default.`),
      tidy: z.boolean().optional().describe("Have the model name them, and drop needless steps."),
    }),
    output: z.object({
      runs: z.int().describe("The verified successes that were read."),
      isCut: z.boolean().describe("There are older runs, which were not read."),
      passedOver: z.record(z.string(), z.int()).describe("The other runs that have ended, by why."),
      macros: z.array(MacroSummary.extend({ changed: z.boolean() })),
      refused: z.array(z.object({ after: z.string(), step: z.string(), reason: z.string() })),
      notes: z.array(z.string()),
    }),
    async run({ learning, caller, signal, onProgress }, input) {
      const { saved, demoted, ...mined } = await mineMacros(learning, caller, {
        ...input,
        signal,
        onProgress,
      });
      const isChanged = ({ id }: Macro) => [...saved, ...demoted].some((one) => one.id === id);
      const all = await loadMacros(learning, caller, input.project);
      return {
        ...mined,
        macros: all.map((one) => ({ ...toMacroSummary(one), changed: isChanged(one.macro) })),
      };
    },
  }),

  macroList: operation({
    name: "macro_list",
    summary: "List a project's macros, with what each does and would save.",
    permission: "events:read",
    effect: "read",
    usesPolicy: true,
    input: z.strictObject({ project: ProjectField }),
    output: z.object({ macros: z.array(MacroSummary) }),
    run: async ({ learning, caller }, { project }) => ({
      macros: await addProductionRecords(
        learning,
        project,
        (await loadMacros(learning, caller, project)).map(toMacroSummary),
      ),
    }),
  }),

  macroShow: operation({
    name: "macro_show",
    summary: "Show every call that a macro can make, and what it rests on.",
    permission: "events:read",
    effect: "read",
    usesPolicy: true,
    input: Named,
    output: MacroView,
    async run({ learning, caller }, { name, project }) {
      const view = toMacroView(await findMacro(learning, caller, project, name));
      return (await addProductionRecords(learning, project, [view]))[0] ?? view;
    },
  }),

  macroReplay: operation({
    name: "macro_replay",
    summary: "Say which calls the validated macros would have made in recorded runs. Nothing runs.",
    permission: "events:read",
    effect: "read",
    local: true,
    usesPolicy: true,
    input: z.strictObject({
      path: Path.describe("A file of recorded runs."),
      project: ProjectField,
    }),
    output: z.object({
      macros: z.int(),
      savings: Savings,
      runs: z.array(
        z.object({
          id: z.string(),
          calls: z.array(ReplayedCall),
          held: z.array(ReplayedCall).describe("Those that would have waited for a person."),
          handedBack: z.array(SetOff.extend({ macro: z.string(), reason: z.string() })),
        }),
      ),
    }),
    async run({ learning, caller, signal }, { path, project }) {
      const replayContext = { policy: learning.policy(), surroundings: learning.surroundings() };
      const macros = (await loadMacros(learning, caller, project))
        .filter(({ demotion }) => !demotion)
        .map(({ nested, isRead }) => compileMacro(nested, isRead));

      const runs = [];
      let savings = NO_SAVINGS;
      for await (const { id, turns: recorded } of recordedTurns(path, signal)) {
        const turns = parseTurns(recorded);
        const replayed = await replayMacros(turns, { ...replayContext, macros });
        savings = addRunSavings(savings, { turns }, replayed);
        const [calls = [], held = []] = [replayed.calls, replayed.held].map((all) =>
          all.map((one) => ReplayedCall.parse(one)),
        );
        const handedBack = replayed.handedBack.map(({ after, macro, reason }) => ({
          after,
          macro,
          reason,
        }));
        runs.push({ id, calls, held, handedBack });
      }
      return { macros: macros.length, savings, runs };
    },
  }),

  macroRun: operation({
    name: "macro_run",
    summary: "Try a macro by hand: make the call that sets it off, and those that follow.",
    permission: "runs:start",
    effect: "write",
    usesTools: true,
    input: Named.extend({
      arguments: Arguments.optional().describe("An argument for its first call."),
      said: buildTextSchema(20_000)
        .optional()
        .describe("The user's words, for steps that go by what those name."),
      attached: AttachedField,
    }),
    output: DetailedRunReport,
    async run({ learning, workflows, caller, signal }, input) {
      requirePermission(caller, "events:read");
      return runMacro(learning, workflows, caller, { ...input, signal });
    },
  }),
};
