import type { Caller } from "@keelson/core-contracts";
import {
  allows,
  coreFault,
  defineOperation,
  Id,
  isWithinCeiling,
  Name,
  ProjectField,
  requireScope,
  ToolName,
  WaitingItem,
} from "@keelson/core-contracts";
import { Verdict } from "@keelson/safety";
import { z } from "zod";
import { checkpointFault } from "../faults.js";
import type { Allowances } from "../holding/allowances.js";
import type { HoldAnswer } from "../holding/answer-hold.js";
import { mayApproveTool, toApprover } from "../holding/approver.js";
import { CLOSED, type Hold, HoldStatus } from "../holding/hold.js";
import type { Holds } from "../holding/holds.js";
import { describeOffers, describeScope, Offers } from "../holding/offers.js";
import { KeptAllowance } from "../store.js";
import { mayAnswer, toWaitingItem } from "./waiting.js";

const operation = defineOperation<{ holds: Holds; allowances: Allowances }>();
const id = Id.describe("Its id, as the inbox shows it.");
const Answered = z.object({
  id: z.string(),
  kind: WaitingItem.shape.kind,
  status: HoldStatus,
  always: z.boolean(),
  allowed: z.string().optional().describe("What it allows beyond the one call, in words."),
  workflowRun: z
    .string()
    .optional()
    .describe("The workflow's run that waited for this, and now goes on."),
});

const ShownAllowance = KeptAllowance.omit({ given: true }).extend({
  suspended: z.boolean().optional().describe("Whoever gave it has lost the right to."),
  covers: z.string().optional().describe("For one conversation: what it covers, in words."),
});
const toShownAllowance = ({ given: _, ...shown }: KeptAllowance) =>
  shown.scope ? { ...shown, covers: describeScope(shown) } : shown;

function requireTool({ grant }: Caller, tool: string): void {
  if (mayApproveTool(grant.tools, tool)) return;
  throw coreFault(
    "scope_denied",
    `You can approve only the tools that you may call, and not ${tool}.`,
  );
}

function requirePerson(caller: Caller): void {
  if (mayAnswer(caller)) return;
  throw checkpointFault(
    "person_needed",
    "This needs a person, with no model in between, whose access is open to every domain.",
  );
}

async function requireHold(holds: Holds, caller: Caller, id: string): Promise<Hold> {
  requirePerson(caller);
  const hold = await holds.find(id);
  const { projects, sensitivity } = caller.grant;
  if (hold && allows(projects, hold.project) && isWithinCeiling(sensitivity, hold.sensitivity))
    return hold;
  throw checkpointFault("hold_not_found", `Nothing is held under the id ${id}. See: keelson inbox`);
}

async function answer(
  holds: Holds,
  caller: Caller,
  { id, always = false, ...given }: { id: string } & Omit<HoldAnswer, "actor">,
) {
  const hold = await requireHold(holds, caller, id);
  if (given.approves && "tool" in hold.held) requireTool(caller, hold.held.tool);
  const { status, held } = await holds.answer(hold, { ...given, always, ...toApprover(caller) });
  const workflowRun = (await holds.isAwaited(hold)) ? hold.run : undefined;
  const offers = held.kind === "call" ? describeOffers(held, hold.project) : undefined;
  const allowed = always ? offers?.always : given.conversation ? offers?.conversation : undefined;
  return {
    id,
    kind: held.kind,
    status,
    always: always && held.kind === "call",
    allowed,
    workflowRun,
  };
}

/** The operations that show and answer holds, and manage allowances. */
export const holdOperations = {
  held: operation({
    name: "held",
    summary:
      "Show a held call and where its values came from, or anything else that a run has put to a person.",
    permission: "control:approve",
    effect: "read",
    input: z.strictObject({ id }),
    output: WaitingItem.extend({
      status: z.enum([...HoldStatus.options, "expired"]),
      run: z.string(),
      actor: z.string(),
      tool: z.string().optional(),
      endUser: z.string().optional(),
      arguments: z.string().optional().describe("As JSON, with credentials redacted."),
      folder: z.string().optional(),
      verdict: Verdict.optional(),
      offers: Offers.optional().describe(
        "What approving it for the conversation, or always, allows.",
      ),
      text: z.string().optional().describe("A withheld result, or a workflow's question."),
    }),
    async run({ holds, caller }, { id }) {
      const hold = await requireHold(holds, caller, id);
      const { run, actor, held } = hold;
      const status =
        holds.isExpired(hold) && ![...CLOSED, "done", "not_done"].includes(hold.status)
          ? ("expired" as const)
          : hold.status;
      const shown = {
        ...toWaitingItem(hold),
        status,
        run,
        actor,
        tool: "tool" in held ? held.tool : undefined,
        endUser: held.endUser,
      };
      if ("text" in held) return { ...shown, text: held.text };
      if (held.kind === "outcome") return { ...shown, arguments: held.arguments };
      const reader =
        held.endUser === undefined ? caller : { ...caller, onBehalfOf: { endUser: held.endUser } };
      const verdict = await holds.quoteSources(hold, held.verdict, reader);
      return {
        ...shown,
        arguments: held.arguments,
        folder: held.folder,
        verdict,
        offers: describeOffers(held, hold.project),
      };
    },
  }),

  approve: operation({
    name: "approve",
    summary: "Let a held call run once, release a withheld result, or let a workflow go on.",
    permission: "control:approve",
    effect: "write",
    input: z.strictObject({
      id,
      conversation: z
        .boolean()
        .optional()
        .describe("Also allow its host, folder or source for the rest of its conversation."),
      always: z
        .boolean()
        .optional()
        .describe(
          "Allow what it was held for from now on, in its project. held says what that is.",
        ),
      overrule: z.boolean().optional().describe("Approve it though it has been declined."),
    }),
    output: Answered,
    run: ({ holds, caller }, input) => answer(holds, caller, { ...input, approves: true }),
  }),

  decline: operation({
    name: "decline",
    summary: "Refuse what is held, or take back an approval that is unused.",
    permission: "control:approve",
    effect: "write",
    input: z.strictObject({ id }),
    output: Answered,
    run: ({ holds, caller }, { id }) => answer(holds, caller, { id, approves: false }),
  }),

  settle: operation({
    name: "settle",
    summary: "Say whether a workflow's call took effect, after a crash left that unknown.",
    permission: "control:approve",
    effect: "write",
    input: z.strictObject({
      id,
      outcome: z.enum(["done", "not-done"]).describe("One that was not done is made again."),
    }),
    output: Answered,
    async run({ holds, caller }, { id, outcome }) {
      const hold = await requireHold(holds, caller, id);
      const status = await holds.settle(hold, outcome === "done", caller.entityId);
      return { id, kind: hold.held.kind, status, always: false, workflowRun: hold.run } as const;
    },
  }),

  allow: operation({
    name: "allow",
    summary: "Hold no more calls of a tool for one value or, with none, for the tool itself.",
    permission: "control:approve",
    effect: "write",
    input: z
      .strictObject({
        tool: ToolName.describe("The tool's name."),
        argument: Name.optional().describe("The argument, as the hold names it."),
        value: z.string().max(500_000).optional().describe("The value, as the hold names it."),
        project: ProjectField,
      })
      .refine(({ argument, value }) => (argument === undefined) === (value === undefined), {
        path: ["value"],
        error: "and argument go together",
      })
      .refine(({ value = "" }) => !/^Bash\(.*\)$|\w:\*$/s.test(value), {
        path: ["value"],
        error: "is matched exactly. A pattern such as git push:* goes in the policy's shell rules",
      }),
    output: z.object({
      allowances: z.array(ShownAllowance).describe("Empty if it was allowed already."),
    }),
    async run({ allowances, caller }, { project, ...allowance }) {
      requirePerson(caller);
      requireScope(caller, project, "internal");
      requireTool(caller, allowance.tool);
      const added = await allowances.add(allowance, project, toApprover(caller));
      return { allowances: added.map(toShownAllowance) };
    },
  }),

  allowancesList: operation({
    name: "allowances_list",
    summary: "List what has been allowed in a project, for good or for one conversation.",
    permission: "control:approve",
    effect: "read",
    input: z.strictObject({ project: ProjectField }),
    output: z.object({ allowances: z.array(ShownAllowance) }),
    async run({ allowances, caller }, { project }) {
      requirePerson(caller);
      requireScope(caller, project, "internal");
      return { allowances: (await allowances.list(project)).map(toShownAllowance) };
    },
  }),

  allowancesRevoke: operation({
    name: "allowances_revoke",
    summary: "Take an allowance back, so that such calls are held again.",
    permission: "control:approve",
    effect: "write",
    input: z.strictObject({ id: Id.describe("The allowance's id."), project: ProjectField }),
    output: z.object({ id: z.string() }),
    async run({ allowances, caller }, { id, project }) {
      requirePerson(caller);
      requireScope(caller, project, "internal");
      const allowance = (await allowances.list(project)).find((one) => one.id === id);
      if (!allowance)
        throw checkpointFault(
          "allowance_not_found",
          `Project ${project} has no allowance ${id}. See: keelson allowances list`,
        );
      await allowances.remove(allowance, caller.entityId);
      return { id };
    },
  }),
};
