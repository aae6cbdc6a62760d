import type { Conversation } from "@keelson/checkpoint";
import { createToolStep } from "@keelson/checkpoint/stored";
import type { ToolCall } from "@keelson/core-contracts";
import { getErrorCode, getErrorMessage } from "@keelson/core-contracts";
import { joinResultTexts, type ParsedOutput, parseOutput, runFault } from "@keelson/runs";
import { MAX_KEPT_CHARACTERS, mayRepeat } from "@keelson/safety";
import { checkSignals } from "./check-signals.js";
import { type Frame, setFlag } from "./frame.js";
import { askOutcome, explainNoApproval, waitForRelease } from "./person-steps.js";
import type { RunContext } from "./run-context.js";
import { openStepConversation } from "./run-context.js";
import { StepFailed } from "./step-errors.js";
import { takeStep } from "./take-step.js";
import { waitForAnswer } from "./wait-for-answer.js";

/** A retry or a repair may get past these refusals. Any other refusal is final. */
const TRANSIENT_REFUSALS = ["rate_exceeded", "invalid_arguments", "checkpoint_error"];

/** A call whose outcome is unknown is made again only if that is safe, or a person has found that it did nothing. */
export async function runCallStep(
  context: RunContext,
  frame: Frame,
  first: string,
  label: string,
  call: Omit<ToolCall, "id">,
): Promise<ParsedOutput> {
  for (let attempt = 1; ; attempt += 1) {
    const key = attempt === 1 ? first : `${first}:a${attempt}`;
    const made = await makeCall(context, frame, label, { ...call, id: key });
    if ("text" in made) return made;

    setFlag(frame, "hasBegun");
    const answer = await askOutcome(
      context,
      frame,
      `${key}/settle`,
      { ...call, id: key },
      made.unknown,
    ).catch((error) => {
      setFlag(frame, "isUncertain");
      throw error;
    });
    if (answer === "done") return { text: "", json: null, settled: true };
    if (answer === "not_done") continue;
    setFlag(frame, "isUncertain");
    throw new StepFailed(
      label,
      `It may or may not have taken effect. ${explainNoApproval(answer)}`,
      {
        isFinal: true,
      },
    );
  }
}

async function makeCall(
  context: RunContext,
  frame: Frame,
  label: string,
  call: ToolCall,
): Promise<ParsedOutput | { unknown?: string }> {
  const { deps, registry, run, caller, state, suspension } = context;
  const { labels } = frame.trail;
  const key = call.id;
  const idempotent = mayRepeat(
    deps.checkpoint.policy(),
    call.name,
    registry.tools.get(call.name)?.idempotent,
  );

  async function execute() {
    // Ending a call halfway leaves its outcome unknown, so a process that is stopping lets it finish.
    const signal = idempotent
      ? AbortSignal.any([frame.interrupted, suspension.signal])
      : frame.interrupted;
    const toolContext = { signal, run: { id: run.id, project: run.project, caller, ...labels } };
    const output = await registry.call(
      call,
      toolContext,
      await deps.findTrialTool?.(run, call.name),
    );
    if (output.isUncertain && !idempotent) throw runFault("outcome_unknown", `${output.value}`);
    return output;
  }
  const conversation = openStepConversation(context, frame, key);
  const step = await createToolStep(conversation, call, { key, labels, idempotent, execute });

  const earlier = state.steps.get(key);
  const isInDoubt = earlier?.isCommitted && !earlier.finished && !step.idempotent;
  if (isInDoubt || state.steps.has(`${key}/settle`)) return {};

  let hasStarted = false;
  const finished = await takeStep(context, frame, {
    ...step,
    key,
    refuse: () => judgeOrWait(context, frame, conversation, call),
    perform(record) {
      hasStarted = true;
      return step.perform(record);
    },
  }).catch((error) => {
    if (getErrorCode(error) === "outcome_unknown") return { unknown: getErrorMessage(error) };
    if (hasStarted && !step.idempotent) setFlag(frame, "isUncertain");
    throw error;
  });
  if ("unknown" in finished) return finished;

  const { outcome, result } = finished;
  const { handle, refusal = "" } = result;
  const text = handle
    ? await waitForRelease(context, frame, `${key}/release`, label, handle)
    : joinResultTexts(result);
  if (result.isError)
    throw new StepFailed(label, text || "The tool failed.", {
      arguments: call.arguments,
      isFinal: outcome === "refused" && !TRANSIENT_REFUSALS.includes(refusal),
    });
  if (handle && text.length >= MAX_KEPT_CHARACTERS - 1)
    throw new StepFailed(label, "It ran, but its result has over 2.5 million characters.", {
      isFinal: true,
    });
  return parseOutput(text, handle ? [text] : [result.text, ...(result.more ?? [])]);
}

/**
 * Judges a call, and returns a refusal if it may not run. Unlike in the agent loop, a held call waits for its
 * answer.
 */
async function judgeOrWait(
  context: RunContext,
  frame: Frame,
  conversation: Conversation,
  call: ToolCall,
) {
  const { holds } = context.deps.checkpoint;
  const key = call.id;
  const refused = (text: string, refusal: string) => ({ result: { text, isError: true, refusal } });

  for (;;) {
    const awaited = context.state.awaited.get(key);
    const earlier = awaited === undefined ? undefined : await holds.find(awaited);
    // Judging it again would only open a new hold.
    if (earlier?.status === "declined")
      return refused(explainNoApproval("declined"), "person_declined");
    if (awaited && (!earlier || (earlier.status === "waiting" && holds.isExpired(earlier))))
      return refused(explainNoApproval("expired"), "expired");

    const judgement = await conversation.judge(call, {
      key,
      labels: frame.trail.labels,
      isInStep: true,
    });
    const { verdict, proceeds, message = "", outage } = judgement;
    // A refusal would be journaled, and fail the run for good. Its job is tried again instead.
    if (outage) throw outage;

    const hold =
      verdict.verdict === "ask" && judgement.hold ? await holds.find(judgement.hold) : undefined;
    if (proceeds) {
      if (awaited) await holds.withdraw(awaited);
      frame.stopped.throwIfAborted();
      return void (await context.confirmLease());
    }
    if (hold && awaited && hold.id !== awaited) await holds.withdraw(awaited);
    if (hold) await waitForAnswer(context, frame, key, hold);
    else if (verdict.reason.startsWith("run_")) await checkSignals(context, frame);
    else return refused(message, verdict.reason);
  }
}
