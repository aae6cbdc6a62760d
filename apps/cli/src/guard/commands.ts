import { existsSync } from "node:fs";
import { coreFault } from "@keelson/core-contracts";
import { type OutputOf, replaceFile } from "@keelson/runtime";
import { resolvePolicyFile } from "@keelson/runtime/gate";
import { escapeInvisible, listObjections } from "@keelson/safety";
import { applyClientServers, CLIENT_FLAG } from "../clients/client-flag.js";
import { type CommandDeclaration, defineCommands, GROUPS } from "../operations/presentation.js";
import { requireConfirmation } from "../terminal/ask.js";
import {
  formatCounts,
  formatListing,
  formatRow,
  formatTable,
  truncate,
} from "../terminal/layout.js";
import { print } from "../terminal/print.js";
import {
  formatHold,
  formatObjection,
  formatOffers,
  formatSource,
  QUESTIONS,
} from "./format-hold.js";

const formatResumeHint = (run: string) =>
  `The run goes on in keelson serve or mcp, or here with: keelson workflow resume ${run}`;

const APPROVE_COMMAND: CommandDeclaration<"approve"> = {
  operands: ["id"],
  async execute({ input, invoke, show, signal }) {
    const held = await invoke("held", { id: input.id });
    const { always, conversation } = held.offers ?? {};
    const offer = input.always ? always : input.conversation && conversation;
    const question = offer ? `Allow ${escapeInvisible(offer)}?` : QUESTIONS[held.kind];
    if (held.kind !== "outcome") await requireConfirmation(formatHold(held), question, signal);
    show(await invoke("approve", input));
  },
  lines: ({ kind, allowed, workflowRun }) =>
    workflowRun
      ? `Approved${allowed ? `, which allows ${escapeInvisible(allowed)}` : ""}. ${formatResumeHint(workflowRun)}`
      : kind === "result"
        ? "Released. The agent can now read it by its handle."
        : `Allowed ${allowed ? escapeInvisible(allowed) : "once"}. Have the agent make the call again.`,
};

const formatAllowances = ({ allowances }: OutputOf<"allowancesList">, whenEmpty: string) =>
  formatListing(
    allowances,
    whenEmpty,
    ({ id, tool, argument = "", value = "", covers, run, endUser, suspended }) => [
      id,
      tool,
      run ? `in ${run}` : argument,
      covers ? escapeInvisible(covers) : truncate(value, 80),
      endUser ? `for ${endUser}` : "",
      suspended ? "suspended: whoever gave it has lost the right to" : "",
    ],
  );

const createPolicyCheckCommand = (explains: boolean): CommandDeclaration<"policyCheck"> => ({
  operands: ["tool", "arguments"],
  ...(explains && {
    name: "policy_explain",
    summary: "Show a call's rule, written or inferred, and where each of its values came from.",
  }),
  lines: ({ hasPolicy, mode, rules, inferred, verdict, explanation, remedy, vouched }) => [
    explains ? rules.map(({ id, effect }) => formatRow("entry", `${id} (${effect})`)) : [],
    explains && inferred
      ? [
          formatRow("inferred", `${inferred.effect}, since ${inferred.basis}`),
          inferred.request ? formatRow("needs", `a request to ${inferred.request}`) : [],
          inferred.traced.map(({ argument, value, shape }) =>
            formatRow("traces", `${argument} ${JSON.stringify(value)} (${shape})`),
          ),
        ]
      : [],
    verdict
      ? formatRow(verdict.verdict, explanation ?? "")
      : `The policy is valid, and has ${formatCounts({ entries: rules.length })}.`,
    explains && verdict ? listObjections(verdict).map(formatObjection) : [],
    explains
      ? vouched.map(({ argument, value, source }) => [
          formatRow("vouched", `${argument} ${JSON.stringify(value)}`),
          formatSource("source", source),
        ])
      : [],
    remedy ? formatRow("to allow", remedy) : [],
    hasPolicy ? [] : 'There is no policy, so this is the verdict under "unlisted: infer".',
    mode === "observe"
      ? "ONLY OBSERVING: the policy's mode is observe, so no call is stopped."
      : [],
  ],
  failed: ({ verdict }) => !explains && verdict !== undefined && verdict.verdict !== "allow",
});

const describeReplay = ({ replayed }: OutputOf<"policyInit">) =>
  replayed
    ? [
        `It would hold or deny a call in ${replayed.held} of the ${formatCounts({ runs: replayed.runs })} that it was drafted from.`,
      ]
    : [];

export const GUARD_COMMANDS = defineCommands(GROUPS.checkpoint, {
  inbox: {
    lines: ({ items }) =>
      items.length === 0
        ? "Nothing waits for you."
        : [
            formatTable(
              items.map(({ id, kind, project, summary }) => [
                id,
                kind,
                project,
                truncate(summary, 110),
              ]),
            ),
            "",
            "To see and answer one: keelson held, approve, decline or settle ID. For memories: keelson review",
            items.some(({ kind }) => kind === "promotion")
              ? "For a promotion: keelson promotion show, approve or decline ID"
              : [],
          ],
  },
  held: {
    operands: ["id"],
    lines: (held) => [
      formatHold(held),
      held.status === "waiting" ? formatOffers(held.offers, "approve --") : [],
    ],
  },
  approve: [
    APPROVE_COMMAND,
    {
      ...APPROVE_COMMAND,
      name: "release",
      summary: "Let the model read a withheld result.",
      fixed: { always: false, conversation: false },
    },
  ],
  decline: {
    operands: ["id"],
    lines: ({ id, workflowRun }) =>
      `Declined ${id}.${workflowRun ? ` ${formatResumeHint(workflowRun)}` : ""}`,
  },
  settle: {
    operands: ["id", "outcome"],
    async execute({ input, invoke, show, signal }) {
      const question =
        input.outcome === "done" ? "Go on as though it took effect?" : "Make it again?";
      await requireConfirmation(
        formatHold(await invoke("held", { id: input.id })),
        question,
        signal,
      );
      show(await invoke("settle", input));
    },
    lines: ({ workflowRun = "" }) => `Settled. ${formatResumeHint(workflowRun)}`,
  },

  allow: {
    operands: ["tool"],
    async execute({ input, invoke, show, signal }) {
      const { tool, argument, value } = input;
      await requireConfirmation(
        [formatRow("tool", tool), argument ? formatRow(argument, JSON.stringify(value)) : []],
        `Allow ${argument ? "every call that is held only for this value" : "every call of it whose arguments the policy accepts"}, from now on?`,
        signal,
      );
      show(await invoke("allow", input));
    },
    lines: (given) => formatAllowances(given, "That was allowed already."),
  },
  allowancesList: {
    lines: (listed, project) =>
      formatAllowances(listed, `Nothing has been allowed in project ${project}.`),
  },
  allowancesRevoke: { operands: ["id"], lines: ({ id }) => `Revoked ${id}.` },

  policyInit: {
    flags: { "--print": "Print it, and write no file.", ...CLIENT_FLAG },
    needs: ({ from = "tools" }, { client }) => ({
      withTools: from === "tools",
      needsPolicy: false,
      adjust: applyClientServers(client),
    }),
    async execute({ input, options, invoke, show }) {
      const file = resolvePolicyFile(process.env, options.policy);
      if (!options.print && existsSync(file))
        throw coreFault(
          "file_unusable",
          `${file} exists already. Use --print, or name another file with --policy.`,
        );
      const drafted = await invoke("policyInit", input);
      if (!options.print) await replaceFile(file, drafted.text);
      if (options.print || options.json) show(drafted);
      else print([`Wrote ${file}. Read it before you rely on it.`, ...describeReplay(drafted)]);
    },
    lines: (drafted) => [
      drafted.text.trimEnd(),
      describeReplay(drafted).map((line) => `# ${line}`),
    ],
  },
  policyCheck: [createPolicyCheckCommand(false), createPolicyCheckCommand(true)],
});
