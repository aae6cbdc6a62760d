import type { ParsedOutput } from "@keelson/runs";
import { toMilliseconds } from "../definition/duration.js";
import { ExpressionError, isTrue } from "../definition/expression.js";
import { getGuardTimes, getStepList, ROOT } from "../definition/step.js";
import { unwrapExpression } from "../definition/template.js";
import { getValues, nestScope } from "../walker.js";
import { type Frame, type RunVisit, toLabel, toStepKey, trackFlags } from "./frame.js";
import type { RunContext } from "./run-context.js";
import { StepFailed, StepStopped } from "./step-errors.js";
import { VerifyStep } from "./step-kinds.js";
import { recordStep } from "./take-step.js";
import { sleep } from "./timers.js";

type Work = (frame: Frame) => Promise<unknown>;

const MAX_WAIT_MS = 3_600_000;

const toErrorLocals = ({ step, message }: StepFailed) => ({ error: { step, message } });

/** Returns the result if the step's verifier accepts it, and throws if not. Every result passes through here. */
export async function verifyResult(
  context: RunContext,
  visit: RunVisit,
  frame: Frame,
  result: unknown,
) {
  const { step, path } = visit;
  const { verify, id = "result" } = step;
  // A person who settled the call has already looked, and there is no output to check.
  if (verify === undefined || (step.call && (result as ParsedOutput).settled)) return result;
  const withResult = nestScope(frame, undefined, { result, [id]: result });
  await visit.walkList("verify", withResult);

  const that = unwrapExpression(typeof verify === "object" ? verify.that : verify).trim();
  const key = `${toStepKey(path, frame)}/verify`;
  const verdict = await recordStep(context, frame, key, VerifyStep, { that }, () => {
    try {
      return { accepted: isTrue(that, getValues(withResult)) };
    } catch (error) {
      if (error instanceof ExpressionError) return { accepted: false, problem: error.message };
      throw error;
    }
  });
  if (path === ROOT) context.isAccepted = verdict.accepted;
  if (verdict.accepted) return result;
  throw new StepFailed(
    toLabel(visit),
    `Its verifier did not accept it: ${verdict.problem ?? `${that} is not true.`}`,
  );
}

/** Tries up to `times` more times, unless that could repeat a refused call or an effect whose outcome is unknown. */
async function attemptRepeatedly(
  frame: Frame,
  times: number,
  prefix: string,
  work: (frame: Frame, failed: StepFailed | undefined, attempt: number) => Promise<unknown>,
) {
  let failed: StepFailed | undefined;
  for (let attempt = 0; ; attempt += 1) {
    // The first attempt gets a prefix too, or nested guards' attempts would share a key.
    const [own, flags] = trackFlags(times === 0 ? frame : nestScope(frame, `${prefix}${attempt}`));
    try {
      return await work(own, failed, attempt);
    } catch (error) {
      if (!(error instanceof StepFailed) || flags.isFinal || flags.isUncertain || attempt >= times)
        throw error;
      failed = error;
    }
  }
}

export function withRetry(
  context: RunContext,
  { step: { retry }, path }: RunVisit,
  frame: Frame,
  work: Work,
) {
  const first = toMilliseconds((typeof retry === "object" ? retry.wait : undefined) ?? 1);
  return attemptRepeatedly(frame, getGuardTimes(retry), "t", async (own, failed, attempt) => {
    const ms = Math.min(first * 2 ** (attempt - 1), Math.max(first, MAX_WAIT_MS));
    if (failed && ms > 0) await sleep(context, own, `${toStepKey(path, own)}/wait`, ms);
    return work(own);
  });
}

export function withRepair(
  { step, walkList }: RunVisit,
  frame: Frame,
  work: (frame: Frame, toRepair?: StepFailed) => Promise<unknown>,
) {
  const hasSteps = getStepList(step, "repair").length > 0;
  return attemptRepeatedly(frame, getGuardTimes(step.repair), "r", async (own, failed) => {
    if (failed && hasSteps)
      await walkList("repair", nestScope(own, undefined, toErrorLocals(failed)));
    return work(own, hasSteps ? undefined : failed);
  });
}

export async function withRecover({ step, walkList }: RunVisit, frame: Frame, work: Work) {
  try {
    return await work(frame);
  } catch (error) {
    if (!step.recover || !(error instanceof StepFailed)) throw error;
    return walkList("recover", nestScope(frame, undefined, toErrorLocals(error)));
  }
}

/** Whatever stopped the work does not stop its clean-up. If both fail, the work's failure is reported. */
export async function withCleanUp({ step, walkList }: RunVisit, frame: Frame, work: Work) {
  if (!step.cleanUp) return work(frame);
  const [watched, flags] = trackFlags(frame);
  const never = new AbortController().signal;
  const runCleanUp = async () =>
    flags.hasBegun &&
    walkList("cleanUp", {
      ...frame,
      stopped: never,
      interrupted: never,
      timeouts: [],
      cleansUp: true,
    });

  const result = await work(watched).catch(async (error) => {
    if (error instanceof StepFailed || error instanceof StepStopped)
      await runCleanUp().catch((other) => other instanceof StepFailed || Promise.reject(other));
    throw error;
  });
  await runCleanUp();
  return result;
}
