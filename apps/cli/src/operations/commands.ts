import { GUARD_COMMANDS } from "../guard/commands.js";
import { HISTORY_COMMANDS } from "../history/commands.js";
import { LEARNING_COMMANDS, learnedLines } from "../learning/commands.js";
import { MACRO_COMMANDS } from "../learning/macro-commands.js";
import { PROMOTION_COMMANDS } from "../learning/promotion-commands.js";
import { MEMORY_COMMANDS } from "../memory/commands.js";
import { PEOPLE_COMMANDS } from "../people/commands.js";
import { statusLines } from "../setup/status-lines.js";
import { counted, excerpt, table } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { ATTENDED, seeThrough } from "../workflows/attend.js";
import { WORKFLOW_COMMANDS } from "../workflows/commands.js";
import { INSTALLED_COMMANDS } from "../workflows/installed-commands.js";
import { SCHEDULE_COMMANDS } from "../workflows/schedule-commands.js";
import { accountLines } from "./account-lines.js";
import { MODEL_COMMANDS } from "./model-commands.js";
import { type Commands, GROUPS, type Method } from "./presentation.js";

/** The first words that several commands share. */
export const FAMILIES: Readonly<Record<string, string>> = {
  runs: "List, show, pause, resume and cancel runs, and report an outcome.",
  workflow: "Run, simulate, resume and install workflows.",
  skill: "Install SKILL.md folders, for runs to find and load.",
  component: "Install tested code as a tool.",
  schedule: "List, set, run and pause what is done unattended.",
  macro: "Mine, read, replay and try the tool calls that repeat.",
  promotion: "Follow, approve and roll back what Keelson proposes.",
  reports: "Read and rate the daily briefs and weekly syntheses.",
  tools: "List the configured tools, with the policy's verdict on each.",
  policy: "Draft a policy, check it, and try calls against it.",
  guard: "Replay recorded runs under a policy, and pause the hooks.",
  allowances: "List and revoke what has been allowed for good.",
  events: "Search, count, show and follow events, and add some from a file.",
  apps: "Register and list the schemas of apps' events.",
  edge: "Spool and forward events from a node, and leave requests for one.",
  retention: "Apply the retention rules.",
  archive: "List and restore the archive's segments.",
  entity: "List people and agents, and change who they are and what they may do.",
  channel: "Add, limit, approve, suspend and revoke the routes that people come by.",
  key: "Create, list, rotate and revoke keys.",
  providers: "List what the providers offer, and fetch in-process models.",
};

const SIGNAL = {
  group: GROUPS.runs,
  operands: ["id"] as const,
  lines: ({ id, state }: { id: string; state: string }) => [
    `${id} is ${state === "mediated" ? "going on" : state}.`,
  ],
};

/** Help lists them in this order. */
export const COMMANDS: Commands<Method> = {
  ...MEMORY_COMMANDS,
  ...GUARD_COMMANDS,
  ...MODEL_COMMANDS,
  ...HISTORY_COMMANDS,

  run: [
    {
      group: GROUPS.runs,
      operands: ["task"],
      ...ATTENDED,
      needs: ({ plan }) => (plan ? ATTENDED.needs() : {}),
      drive: async (session) =>
        session.show(await seeThrough(session, await session.invoke("run", session.input))),
    },
  ],
  runsShow: [{ group: GROUPS.runs, operands: ["id"], lines: accountLines }],
  runsList: [
    {
      group: GROUPS.runs,
      lines: ({ runs, cursor }) => [
        ...table(
          runs.map(({ id, time, model, entrance, ref, workflow, task = workflow ?? "" }) => [
            id,
            time,
            model ??
              entrance ??
              (workflow && "workflow") ??
              (ref ? `recorded: ${ref}` : "redacted"),
            excerpt(task, 50),
          ]),
        ),
        ...(runs.length === 0 ? ["This project has no runs."] : []),
        ...(cursor ? [`More with: --cursor ${cursor}`] : []),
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
          : table(runs.map(({ id, startedAt, state, actor }) => [id, startedAt, state, actor])),
    },
  ],
  runsPause: [SIGNAL],
  runsResume: [SIGNAL],
  runsCancel: [SIGNAL],
  runsReport: [
    {
      group: GROUPS.runs,
      operands: ["id", "outcome"],
      async drive({ invoke, input, options, show }) {
        const reported = await invoke("runsReport", input);
        show(reported);
        // A command has no background.
        const learned = reported.verified && (await invoke("learn", {}));
        if (learned && !learned.isOff && !options.json) print(learnedLines(learned));
      },
      lines: ({ verified, reason }) => [
        verified ? "Recorded as verified." : `Recorded as a claim. ${reason}`,
      ],
    },
  ],
  toolsList: [
    {
      group: GROUPS.runs,
      lines: ({ tools, findings }) => [
        ...table(
          tools.map(({ name, source, policy, description }) => [
            name,
            source,
            policy.verdict,
            excerpt(description, 60),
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

  ...WORKFLOW_COMMANDS,
  ...INSTALLED_COMMANDS,
  ...SCHEDULE_COMMANDS,
  ...LEARNING_COMMANDS,
  ...MACRO_COMMANDS,
  ...PROMOTION_COMMANDS,
  ...PEOPLE_COMMANDS,

  status: [
    {
      group: GROUPS.store,
      lines: statusLines,
      failed: ({ ready, subsystems }) =>
        !ready || subsystems.some(({ state }) => state === "degraded"),
    },
  ],
  verify: [
    {
      group: GROUPS.store,
      lines: ({ ok, checked, problems, problemCount }) => [
        ...problems.map(({ message }) => message),
        `Checked ${counted(checked)}: ${ok ? "every hash holds" : counted({ problems: problemCount })}.`,
      ],
      failed: ({ ok }) => !ok,
    },
  ],
  export: [
    {
      group: GROUPS.store,
      operands: ["path"],
      lines: ({ path, rows }) => [`Wrote ${counted({ rows })} to ${path}.`],
    },
  ],
  backup: [
    {
      group: GROUPS.store,
      operands: ["path"],
      lines: ({ path, format }) => [
        `Backed up to ${path}. To restore it, ${format === "sqlite" ? "copy it into an empty home folder as keelson.db" : "import it into an empty store"}.`,
      ],
    },
  ],
};
