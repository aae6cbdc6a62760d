import { coreFault } from "@keelson/core-contracts";
import { applyClientServers, CLIENT_FLAG } from "../clients/client-flag.js";
import { formatLearned } from "../learning/commands.js";
import { defineCommands, GROUPS } from "../operations/presentation.js";
import { formatCursorHint, formatListing, formatTable, truncate } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { ATTENDED, invokeAndAttend } from "../workflows/attend.js";
import { formatRun } from "./format-run.js";

const SIGNAL_COMMAND = {
  operands: ["id"] as const,
  lines: ({ id, state }: { id: string; state: string }) =>
    `${id} is ${state === "mediated" ? "going on" : state}.`,
};

export const RUN_COMMANDS = defineCommands(GROUPS.runs, {
  run: {
    operands: ["task"],
    ...ATTENDED,
    needs({ task, plan }) {
      if (/^(list|show|status)$/.test(task))
        throw coreFault("invalid_input", `That is no task. Did you mean: keelson runs ${task}`);
      return plan ? ATTENDED.needs() : {};
    },
    execute: invokeAndAttend("run"),
  },
  runsShow: { operands: ["id"], lines: formatRun },
  runsList: {
    lines: ({ runs, cursor }) => [
      formatTable(
        runs.map(({ id, time, model, entrance, ref, workflow, task = workflow ?? "" }) => [
          id,
          time,
          model ?? entrance ?? (workflow && "workflow") ?? (ref ? `recorded: ${ref}` : "redacted"),
          truncate(task, 50),
        ]),
      ),
      runs.length === 0 ? "This project has no runs." : [],
      formatCursorHint(cursor),
    ],
  },
  runsStatus: {
    operands: ["id"],
    lines: ({ runs }, project) =>
      formatListing(runs, `Project ${project} has no runs.`, ({ id, startedAt, state, actor }) => [
        id,
        startedAt,
        state,
        actor,
      ]),
  },
  runsPause: SIGNAL_COMMAND,
  runsResume: SIGNAL_COMMAND,
  runsCancel: SIGNAL_COMMAND,
  runsReport: {
    operands: ["id", "outcome"],
    async execute({ invoke, input, options, show }) {
      const reported = await invoke("runsReport", input);
      show(reported);
      // A command runs no background jobs, so it learns from the outcome before it exits.
      const learned = reported.verified && (await invoke("learn", {}));
      if (learned && !learned.isOff && !options.json) print(formatLearned(learned));
    },
    lines: ({ verified, reason }) =>
      verified ? "Recorded as verified." : `Recorded as a claim. ${reason}`,
  },
  toolsList: {
    flags: CLIENT_FLAG,
    needs: (_, { client }) => ({ adjust: applyClientServers(client) }),
    lines: ({ tools, findings }) => [
      formatTable(
        tools.map(({ name, source, policy, description }) => [
          name,
          source,
          policy.verdict,
          truncate(description, 60),
        ]),
      ),
      findings.map(({ severity, message }) => `${severity}: ${message}`),
      tools.length + findings.length === 0
        ? "There are no tools. Add mcpServers to config.yaml."
        : [],
    ],
    failed: ({ findings }) => findings.some(({ severity }) => severity === "error"),
  },
});
