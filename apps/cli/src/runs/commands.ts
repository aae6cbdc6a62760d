import { coreFault } from "@keelson/core-contracts";
import { CLIENT_FLAG, serversOf } from "../clients/client-flag.js";
import { learnedLines } from "../learning/commands.js";
import { type Commands, GROUPS } from "../operations/presentation.js";
import { excerpt, moreLines, table } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { ATTENDED, seeThrough } from "../workflows/attend.js";
import { accountLines } from "./account-lines.js";

const SIGNAL = {
  group: GROUPS.runs,
  operands: ["id"] as const,
  lines: ({ id, state }: { id: string; state: string }) => [
    `${id} is ${state === "mediated" ? "going on" : state}.`,
  ],
};

export const RUN_COMMANDS: Commands<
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
        ...moreLines(cursor),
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
      flags: CLIENT_FLAG,
      needs: (_, { client }) => ({ adjust: serversOf(client) }),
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
};
