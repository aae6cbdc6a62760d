import { coreFault } from "@keelson/core-contracts";
import { CLIENT_FLAG, applyClientServers } from "../clients/client-flag.js";
import { GROUPS, type CommandTable } from "../operations/presentation.js";
import { print } from "../terminal/print.js";
import { ATTENDED, attendRun } from "../workflows/attend.js";
import { formatLearned } from "../learning/commands.js";
import { formatCursorHint, formatTable, truncate } from "../terminal/layout.js";
import { formatRun } from "./format-run.js";

const SIGNAL_COMMAND = {
  group: GROUPS.runs,
  operands: ["id"] as const,
  lines: ({ id, state }: { id: string; state: string }) => [
    `${id} is ${state === "mediated" ? "going on" : state}.`,
  ],
};

export const RUN_COMMANDS: CommandTable<
  | "run"
  | `runs${"Show" | "List" | "Status" | "Pause" | "Resume" | "Cancel" | "Report"}`
  | "toolsList"
> = {
  run: [
    {
      group: GROUPS.runs,
      operands: ["task"],
      ...ATTENDED,
      needs({ task, plan }) {
        if (/^(list|show|status)$/.test(task))
          throw coreFault("invalid_input", `That is no task. Did you mean: keelson runs ${task}`);
        return plan ? ATTENDED.needs() : {};
      },
      execute: async (session) =>
        session.show(await attendRun(session, await session.invoke("run", session.input))),
    },
  ],
  runsShow: [{ group: GROUPS.runs, operands: ["id"], lines: formatRun }],
  runsList: [
    {
      group: GROUPS.runs,
      lines: ({ runs, cursor }) => [
        ...formatTable(
          runs.map(({ id, time, model, entrance, ref, workflow, task = workflow ?? "" }) => [
            id,
            time,
            model ??
              entrance ??
              (workflow && "workflow") ??
              (ref ? `recorded: ${ref}` : "redacted"),
            truncate(task, 50),
          ]),
        ),
        ...(runs.length === 0 ? ["This project has no runs."] : []),
        ...formatCursorHint(cursor),
      ],
    },
  ],
  runsStatus: [
    {
      group: GROUPS.runs,
      operands: ["id"],
      lines: ({ runs }, project) =>
        runs.length === 0
          ? [`Project ${project} has no runs.`]
          : formatTable(
              runs.map(({ id, startedAt, state, actor }) => [id, startedAt, state, actor]),
            ),
    },
  ],
  runsPause: [SIGNAL_COMMAND],
  runsResume: [SIGNAL_COMMAND],
  runsCancel: [SIGNAL_COMMAND],
  runsReport: [
    {
      group: GROUPS.runs,
      operands: ["id", "outcome"],
      async execute({ invoke, input, options, show }) {
        const reported = await invoke("runsReport", input);
        show(reported);
        // A command runs no background jobs, so it learns from the outcome before it exits.
        const learned = reported.verified && (await invoke("learn", {}));
        if (learned && !learned.isOff && !options.json) print(formatLearned(learned));
      },
      lines: ({ verified, reason }) => [
        verified ? "Recorded as verified." : `Recorded as a claim. ${reason}`,
      ],
    },
  ],
  toolsList: [
    {
      group: GROUPS.runs,
      flags: CLIENT_FLAG,
      needs: (_, { client }) => ({ adjust: applyClientServers(client) }),
      lines: ({ tools, findings }) => [
        ...formatTable(
          tools.map(({ name, source, policy, description }) => [
            name,
            source,
            policy.verdict,
            truncate(description, 60),
          ]),
        ),
        ...findings.map(({ severity, message }) => `${severity}: ${message}`),
        ...(tools.length + findings.length === 0
          ? ["There are no tools. Add mcpServers to config.yaml."]
          : []),
      ],
      failed: ({ findings }) => findings.some(({ severity }) => severity === "error"),
    },
  ],
};
