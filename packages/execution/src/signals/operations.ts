import { defineOperation, Id, ProjectField } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { Agent } from "../agent.js";
import { RunState, type Signal } from "./control.js";

const operation = defineOperation<{ agent: Agent }>();
const id = Id.describe("The run's id.");

const sending = (signal: Signal, summary: string) =>
  operation({
    name: `runs_${signal}`,
    summary,
    permission: `control:${signal}`,
    effect: "write",
    input: z.strictObject({ id }),
    output: RunState,
    run: ({ agent, caller }, { id }) => agent.signal(caller, id, signal),
  });

export const signalOperations = {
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
    output: z.object({ runs: z.array(RunState) }),
    run: async ({ agent, caller }, input) => ({ runs: await agent.states(caller, input) }),
  }),
  runsPause: sending("pause", "Stop a run before its next step, until it is resumed."),
  runsResume: sending("resume", "Let a paused run go on."),
  runsCancel: sending("cancel", "End a run, for good."),
};
