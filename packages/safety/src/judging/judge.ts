import type { Policy } from "../policy/policy.js";
import type { LedgerReader } from "../provenance/ledger.js";
import { createScopeFinder } from "../scoping/conversation-scope.js";
import type { CallSituation } from "../situation.js";
import { type Allowance, coversAllowance, createAllowanceScoper } from "./allowances.js";
import { checkCopiedMarks } from "./check-marks.js";
import { checkProvenance } from "./check-provenance.js";
import { addEarlierWrites } from "./earlier-writes.js";
import { type Examination, needsEvidence } from "./examination.js";
import { type Call, examine } from "./examine.js";
import { dropRequestedCommands } from "./requested-command.js";
import type { Objection, Verdict } from "./verdict.js";

/** What the conversation has shown, and what people have allowed. */
export interface CallEvidence {
  /** The conversation's ledger, and any ledgers for what memory holds. */
  readonly ledgers?: readonly LedgerReader[];
  readonly allowances?: readonly Allowance[];
}

const MAX_OTHERS = 50;

/**
 * Decides whether a call is allowed, needs a person or is denied. Rate limits and approvals have
 * state, so the checkpoint adds those.
 */
export const judge = (
  policy: Policy,
  call: Call,
  context: CallSituation & CallEvidence = {},
): Verdict =>
  decide(policy, examine(policy, call, addEarlierWrites(context, context.ledgers ?? [])), context);

/** Judges a tool regardless of its arguments, as when deciding whether to offer it to a model. */
export function judgeTool(policy: Policy, tool: string, situation?: CallSituation): Verdict {
  const examination = examine(policy, { name: tool }, situation);
  const objections = examination.objections.filter(({ argument }) => argument === undefined);
  return decide(policy, { ...examination, objections, requests: [] }, {});
}

/** The second half of `judge`, for a caller that fetches evidence only when it is needed. */
export function decide(
  policy: Policy,
  examination: Examination,
  { ledgers = [], allowances = [] }: CallEvidence,
): Verdict {
  const { tool, rule } = examination;
  const raised = [
    ...dropRequestedCommands(examination.objections, ledgers),
    ...checkCopiedMarks(examination.marks, ledgers),
    ...(needsEvidence(examination) ? checkProvenance(policy, examination, ledgers) : []),
  ];
  const denial = raised.find(({ verdict }) => verdict === "deny");
  if (denial) return denial;

  const isGiven = (needed?: Allowance) =>
    needed !== undefined && allowances.some((one) => coversAllowance(one, needed));
  const isAllowed = ({ argument, value }: Objection) => isGiven({ tool, argument, value });
  const findScope = allowances.some(({ scope }) => scope)
    ? createScopeFinder(examination)
    : undefined;
  const distinct = new Map<string, Objection>();
  for (const objection of raised.filter(
    (one) =>
      !isAllowed(one) &&
      !isAllowed(createAllowanceScoper(raised)(one)) &&
      !isGiven(findScope?.(one)),
  )) {
    const key = `${objection.reason} ${objection.argument} ${objection.value}`;
    if (!distinct.has(key)) distinct.set(key, objection);
  }
  // Objections with a source come first, since they tell a person the most.
  const [first, ...others] = [...distinct.values()].sort(
    (a, b) => Number(!a.source) - Number(!b.source),
  );
  if (first) return others.length > 0 ? { ...first, others: others.slice(0, MAX_OTHERS) } : first;
  if (raised.length > 0) return { verdict: "allow", reason: "person_allowed", rule };
  return rule === undefined
    ? { verdict: "allow", reason: "left_to_client" }
    : { verdict: "allow", reason: "rule_allows", rule };
}
