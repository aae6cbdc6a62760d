import { existsSync } from "node:fs";
import { coreFault } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { policyFileOf } from "@keelson/runtime/gate";
import { replaceFile } from "@keelson/runtime/internal";
import { objectionsIn } from "@keelson/safety";
import { CLIENT_FLAG, serversOf } from "../clients/client-flag.js";
import {
  type Commands,
  GROUPS,
  type Presentation,
  type Session,
} from "../operations/presentation.js";
import { confirmed } from "../terminal/ask.js";
import { counted, excerpt, row, table } from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import { holdLines, objectionLines, QUESTIONS, sourceLines } from "./hold-lines.js";

const group = GROUPS.checkpoint;

const goesOn = (run: string) =>
  `The run goes on in keelson serve or mcp, or here with: keelson workflow resume ${run}`;

const approving: Presentation<"approve"> = {
  group,
  operands: ["id"],
  needsPerson: true,
  async drive({ input, invoke, show, signal }: Session<"approve">) {
    const held = await invoke("held", { id: input.id });
    const question =
      held.kind === "call" && input.always ? "Allow it from now on?" : QUESTIONS[held.kind];
    if (held.kind !== "outcome") await confirmed(holdLines(held), question, signal);
    show(await invoke("approve", input));
  },
  lines: ({ kind, always, workflowRun }) => [
    workflowRun
      ? `Approved${always ? " from now on" : ""}. ${goesOn(workflowRun)}`
      : kind === "result"
        ? "Released. The agent can now read it by its handle."
        : `Allowed ${always ? "from now on" : "once"}. Have the agent make the call again.`,
  ],
};

const allowanceLines = ({ allowances }: OutputOf<"allowancesList">) =>
  table(
    allowances.map(({ id, tool, argument = "", value = "", endUser }) => [
      id,
      tool,
      argument,
      excerpt(value, 80),
      endUser ? `for ${endUser}` : "",
    ]),
  );

const checking = (explains: boolean): Presentation<"policyCheck"> => ({
  group,
  operands: ["tool", "arguments"],
  ...(explains && {
    name: "policy_explain",
    summary: "Show the entries that a call matches, and where each of its values came from.",
  }),
  lines: ({ mode, rules, verdict, explanation, remedy, vouched }) => [
    ...(explains ? rules.map(({ id, effect }) => row("entry", `${id} (${effect})`)) : []),
    verdict
      ? row(verdict.verdict, explanation ?? "")
      : `The policy is valid, and has ${counted({ entries: rules.length })}.`,
    ...(explains && verdict ? objectionsIn(verdict).flatMap(objectionLines) : []),
    ...(explains
      ? vouched.flatMap(({ argument, value, source }) => [
          row("vouched", `${argument} ${JSON.stringify(value)}`),
          ...sourceLines("source", source),
        ])
      : []),
    ...(remedy ? [row("to allow", remedy)] : []),
    ...(mode === "observe"
      ? ["ONLY OBSERVING: the policy's mode is observe, so no call is stopped."]
      : []),
  ],
  failed: ({ verdict }) => !explains && verdict !== undefined && verdict.verdict !== "allow",
});

export const GUARD_COMMANDS: Commands<
  | "inbox"
  | "held"
  | "approve"
  | "decline"
  | "settle"
  | "allow"
  | "allowancesList"
  | "allowancesRevoke"
  | "policyInit"
  | "policyCheck"
> = {
  inbox: [
    {
      group,
      lines: ({ items }) =>
        items.length === 0
          ? ["Nothing waits for you."]
          : [
              ...table(
                items.map(({ id, kind, project, summary }) => [
                  id,
                  kind,
                  project,
                  excerpt(summary, 110),
                ]),
              ),
              "",
              "To see and answer one: keelson held, approve, decline or settle ID. For memories: keelson review",
              ...(items.some(({ kind }) => kind === "promotion")
                ? ["For a promotion: keelson promotion show, approve or decline ID"]
                : []),
            ],
    },
  ],
  held: [{ group, operands: ["id"], lines: holdLines }],
  approve: [
    approving,
    {
      ...approving,
      name: "release",
      summary: "Let the model read a withheld result.",
      fixed: { always: false },
    },
  ],
  decline: [
    {
      group,
      operands: ["id"],
      lines: ({ id, workflowRun }) => [
        `Declined ${id}.${workflowRun ? ` ${goesOn(workflowRun)}` : ""}`,
      ],
    },
  ],
  settle: [
    {
      group,
      operands: ["id", "outcome"],
      needsPerson: true,
      async drive({ input, invoke, show, signal }) {
        const question =
          input.outcome === "done" ? "Go on as though it took effect?" : "Make it again?";
        await confirmed(holdLines(await invoke("held", { id: input.id })), question, signal);
        show(await invoke("settle", input));
      },
      lines: ({ workflowRun = "" }) => [`Settled. ${goesOn(workflowRun)}`],
    },
  ],

  allow: [
    {
      group,
      operands: ["tool"],
      needsPerson: true,
      async drive({ input, invoke, show, signal }) {
        const { tool, argument, value } = input;
        await confirmed(
          [row("tool", tool), ...(argument ? [row(argument, JSON.stringify(value))] : [])],
          "Allow it from now on?",
          signal,
        );
        show(await invoke("allow", input));
      },
      lines: (given) =>
        given.allowances.length > 0 ? allowanceLines(given) : ["That was allowed already."],
    },
  ],
  allowancesList: [
    {
      group,
      lines: (listed, project) =>
        listed.allowances.length > 0
          ? allowanceLines(listed)
          : [`Nothing has been allowed for good in project ${project}.`],
    },
  ],
  allowancesRevoke: [{ group, operands: ["id"], lines: ({ id }) => [`Revoked ${id}.`] }],

  policyInit: [
    {
      group,
      flags: { "--print": "Print it, and write no file.", ...CLIENT_FLAG },
      needs: ({ from = "tools" }, { client }) => ({
        withTools: from === "tools",
        needsPolicy: false,
        adjust: serversOf(client),
      }),
      async drive({ input, options, invoke, show }) {
        const file = policyFileOf(process.env, options.policy);
        if (!options.print && existsSync(file))
          throw coreFault(
            "file_unusable",
            `${file} exists already. Use --print, or name another file with --policy.`,
          );
        const drafted = await invoke("policyInit", input);
        if (!options.print) await replaceFile(file, drafted.text);
        if (options.print || options.json) show(drafted);
        else print([`Wrote ${file}. Read it before you rely on it.`]);
      },
      lines: ({ text }) => [text.trimEnd()],
    },
  ],
  policyCheck: [checking(false), checking(true)],
};
