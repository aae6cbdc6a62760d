import type { ToolCall } from "@keelson/core-contracts";
import {
  Fault,
  getErrorMessage,
  quoteInexactArguments,
  readArguments,
  runWithTimeLimit,
} from "@keelson/core-contracts";
import type { Call, CallSituation, Examination, Judgement } from "@keelson/safety";
import {
  type Allowance,
  addEarlierWrites,
  decide,
  deriveConversationAllowances,
  examine,
  explainVerdict,
  isQuickToExamine,
  isReadOnlyTool,
  needsEvidence,
  type Policy,
  redactVerdict,
  searchLedgers,
} from "@keelson/safety";
import { PAGE_TOOL } from "../admitting/paging.js";
import { invalidateReads } from "../admitting/reuse.js";
import type { CallContext, Party } from "../context.js";
import { isObserving } from "../context.js";
import type { ConversationDeps } from "../deps.js";
import { listAllowances } from "../holding/allowances.js";
import { findCallHolds } from "../holding/find-call-holds.js";
import type { Hold } from "../holding/hold.js";
import { wordPrompt } from "../holding/word-hold.js";
import { applyAnswers, type CallDecision } from "./apply-answers.js";
import { checkDefinition } from "./definitions.js";
import { readMemoryLedger } from "./evidence.js";
import { recheckAccess } from "./recheck-access.js";
import { listRulingProjects } from "./ruling-projects.js";
import { traceMemorySources } from "./trace-sources.js";

/** These denials do not come from the policy, so they apply in observe-only mode too. */
const ALWAYS_STOPPED = [
  "keelson_protected",
  "not_granted",
  "unknown_tool",
  "run_paused",
  "run_cancelled",
];

/** A client lets a call through if its hook takes too long, so a busy machine is waited for only this long. */
const DEADLINE_MS = 10_000;

const runBeforeHookTimeout = <Result>(deadline: number, work: () => Result) =>
  runWithTimeLimit(4000, work, () => new Error("it took over 4 s. Make a smaller call"), deadline);

/** Judges a call. If `approved` is the call's own hold, the call goes ahead only by using that approval up. */
export async function judgeCall(
  deps: ConversationDeps,
  context: CallContext,
  call: ToolCall,
  approved?: Hold,
): Promise<Judgement> {
  const policy = deps.policy();
  let outage: Fault | undefined;
  const decided = await decideCall(deps, policy, context, call, approved).catch(
    (error): CallDecision => {
      if (error instanceof Fault && error.kind === "unavailable") outage = error;
      return {
        verdict: { verdict: "deny", reason: "checkpoint_error", detail: getErrorMessage(error) },
      };
    },
  );
  if (decided.approved) return judgeCall(deps, context, call, decided.approved);
  // A verdict repeats values from the call, and goes into logs and prompts.
  const verdict = await redactVerdict(decided.verdict);
  const { hold, lapse, offers } = decided;
  const isObserved = isObserving(policy, context) && !ALWAYS_STOPPED.includes(verdict.reason);
  const proceeds = verdict.verdict === "allow" || isObserved;
  if (proceeds) await invalidateReads(deps, policy, context, call);
  if (verdict.verdict === "allow") return { verdict, proceeds, hold };

  const why = lapse ?? explainVerdict(verdict).replace(/\.$/, "");
  const what = `${verdict.verdict === "ask" ? "held" : "refused"} ${call.name}: ${why}.`;
  if (isObserved)
    return { verdict, proceeds, message: `Keelson is only observing. It would have ${what}` };
  if (context.clientAsks && verdict.verdict === "ask")
    return {
      verdict,
      proceeds,
      hold,
      message: wordPrompt(call.name, verdict, context.personAnswers ? offers : undefined),
    };
  const advice =
    hold && verdict.verdict === "ask"
      ? ` ${deps.advise({ id: hold, tool: call.name, verdict, offers })}`
      : "";
  const message = `Keelson ${what} It did not run.${advice}`;
  return { verdict, proceeds, hold, message, ...(outage && { outage }) };
}

async function decideCall(
  deps: ConversationDeps,
  policy: Policy,
  given: CallContext,
  call: ToolCall,
  approved?: Hold,
): Promise<CallDecision> {
  const { registry } = deps;
  const { context, objection } = await recheckAccess(deps, given);
  if (objection) return { verdict: objection };
  const { caller } = context;
  if (call.name === PAGE_TOOL.name) return { verdict: { verdict: "allow", reason: "rule_allows" } };
  // A registry's tool gets numbers as floats, and a client's tool gets the exact digits, so each is
  // judged that way.
  const checked = registry?.check(call) ?? readArguments(quoteInexactArguments(call));
  if (checked.kind === "unknown_tool")
    return { verdict: { verdict: "deny", reason: checked.kind } };

  const args = checked.kind === "valid" ? checked.arguments : {};
  const tool = registry?.tools.get(call.name);
  const projects = await listRulingProjects(deps, policy, context);
  const endUser = caller.onBehalfOf?.endUser;
  const situation = { ...context, grant: caller.grant, endUser, projects };
  const { server, definition } = tool?.listing ?? {};
  const named = {
    ...(definition ?? tool),
    name: call.name,
    arguments: args,
    alias: definition?.name,
    server,
  };
  const deadline = performance.now() + DEADLINE_MS;
  const examination = await examineCall(deps, policy, context, { named, situation, deadline });
  const { objections, quotas } = examination;
  // A forbidden call is reported as forbidden, not as something that better arguments would fix.
  if (checked.kind !== "valid") {
    const forbidden = objections.find(({ verdict, argument }) => verdict === "deny" && !argument);
    return {
      verdict: forbidden ?? { verdict: "deny", reason: checked.kind, detail: checked.detail },
    };
  }
  objections.unshift(...(await checkDefinition(deps, context, tool)));
  // An argument, such as a SQL statement, can make a call more than its entry says.
  const isRead =
    isReadOnlyTool(policy, call.name) && (examination.inferred?.effect ?? "read") === "read";
  // With the schedule as its value, allowing it for good opens this tool to this schedule alone.
  if (context.schedule !== undefined && !isRead)
    objections.push({
      verdict: "ask",
      reason: "unattended",
      argument: "its schedule",
      value: context.schedule,
    });

  const ledgers = needsEvidence(examination)
    ? await gatherEvidence(deps, policy, context, examination)
    : [];
  const decideWith = (allowances: Allowance[]) => {
    const work = () => decide(policy, examination, { ledgers, allowances });
    // With no ledger to search the decision is fast, and a time limit would start a thread.
    return ledgers.length > 0
      ? searchLedgers(ledgers, () => runBeforeHookTimeout(deadline, work))
      : work();
  };
  let verdict = await decideWith([]);
  // A call that needs no evidence and no person has had no hold, unless the policy has changed.
  const mayHaveHolds = approved || verdict.verdict === "ask" || ledgers.length > 0;
  const holds = mayHaveHolds ? await findCallHolds(deps, context, { call, args }) : [];
  if (verdict.verdict === "ask") {
    // Only an allowance that was given after a refusal lifts it.
    const refusedAt = holds.flatMap(({ status, answer, time }) =>
      status === "declined" ? (answer?.time ?? time) : [],
    );
    const allowances = (await listAllowances(deps, context, call.name)).filter(({ given }) =>
      refusedAt.every((time) => (given?.time ?? 0) > time),
    );
    if (allowances.length > 0) verdict = await decideWith(allowances);
  }
  const covers = deriveConversationAllowances(examination, verdict);
  verdict = await traceMemorySources(deps, policy, context, verdict);
  if (verdict.verdict === "deny") return { verdict };
  return applyAnswers(deps, policy, context, {
    call,
    args,
    verdict,
    covers,
    holds,
    quotas,
    approved,
  });
}

/** A call that runs a script is examined a second time, with what the run's earlier calls have written. */
async function examineCall(
  deps: ConversationDeps,
  policy: Policy,
  party: Party,
  { named, situation, deadline }: { named: Call; situation: CallSituation; deadline: number },
): Promise<Examination> {
  let runsScript = false;
  const listEarlierWrites = () => {
    runsScript = true;
    return [];
  };
  const work = () => examine(policy, named, { ...situation, listEarlierWrites });
  // A time limit starts a thread, which costs more than examining most calls does.
  const first = isQuickToExamine(policy, named, situation)
    ? work()
    : runBeforeHookTimeout(deadline, work);
  if (!runsScript) return first;

  const { journaled, own } = await deps.readLedgers(party, policy);
  const ledgers = journaled ? [journaled, own] : [own];
  return searchLedgers(ledgers, () =>
    runBeforeHookTimeout(deadline, () =>
      examine(policy, named, addEarlierWrites(situation, ledgers)),
    ),
  );
}

/** The run in the journal comes first, and then memory, so that a hold names a source that can be looked up again. */
async function gatherEvidence(
  deps: ConversationDeps,
  policy: Policy,
  party: Party,
  examination: Examination,
) {
  const { journaled, own } = await deps.readLedgers(party, policy);
  return [
    ...(journaled ? [journaled] : []),
    await readMemoryLedger(deps, policy, party, examination),
    own,
  ];
}
