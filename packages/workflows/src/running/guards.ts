import type { ParsedOutput } from "@keelson/runs";
import { millisecondsOf } from "../definition/duration.js";
import { ExpressionError, isTrue } from "../definition/expression.js";
import { ROOT, stepsOf, timesOf } from "../definition/step.js";
import { bare } from "../definition/template.js";
import { Failed, Stopped } from "./endings.js";
import { type Frame, keyOf, tallied, valuesOf, within } from "./frame.js";
import type { Playing } from "./playing.js";
import { VerifyStep } from "./step-kinds.js";
import { takeStep } from "./take-step.js";
import { sleep } from "./timers.js";

type Work = (frame: Frame) => Promise<unknown>;

const MAX_WAIT_MS = 3_600_000;

const errorOf = ({ step, message }: Failed) => ({ error: { step, message } });

/** A result reaches later steps only from here. */
export async function verified(
  { drive, step, path, label, inOrder }: Playing,
  frame: Frame,
  result: unknown,
) {
  const { verify, id = "result" } = step;
  // The person who settled it has looked, and there is no answer to check.
  if (verify === undefined || (step.call && (result as ParsedOutput).settled)) return result;
  const looking = within(frame, undefined, { result, [id]: result });
  await inOrder("verify", stepsOf(verify), looking);

  const that = bare(typeof verify === "object" ? verify.that : verify).trim();
  async function perform() {
    try {
      return { result: { accepted: isTrue(that, valuesOf(looking)) } };
    } catch (error) {
      if (error instanceof ExpressionError)
        return { result: { accepted: false, problem: error.message } };
      throw error;
    }
  }
  const key = `${keyOf(path, frame)}/verify`;
  const { result: verdict } = await takeStep(drive, frame, {
    key,
    kind: VerifyStep,
    proposal: { that },
    idempotent: true,
    perform,
  });
  if (path === ROOT) drive.isAccepted = verdict.accepted;
  if (verdict.accepted) return result;
  throw new Failed(
    label,
    `Its verifier did not accept it: ${verdict.problem ?? `${that} is not true.`}`,
  );
}

/** Does the work up to `times` more times, unless that could repeat a refused call, or an effect that nobody knows of. */
async function again(
  frame: Frame,
  times: number,
  mark: string,
  work: (frame: Frame, failed: Failed | undefined, attempt: number) => Promise<unknown>,
) {
  let failed: Failed | undefined;
  for (let attempt = 0; ; attempt += 1) {
    // The first attempt is marked too, or an inner guard's second would have the key of an outer one's.
    const [own, tally] = tallied(times === 0 ? frame : within(frame, `${mark}${attempt}`));
    try {
      return await work(own, failed, attempt);
    } catch (error) {
      if (!(error instanceof Failed) || tally.isFinal || tally.isUncertain || attempt >= times)
        throw error;
      failed = error;
    }
  }
}

export function withRetry({ drive, step: { retry }, path }: Playing, frame: Frame, work: Work) {
  const first = millisecondsOf((typeof retry === "object" ? retry.wait : undefined) ?? 1);
  return again(frame, timesOf(retry), "t", async (own, failed, attempt) => {
    const ms = Math.min(first * 2 ** (attempt - 1), Math.max(first, MAX_WAIT_MS));
    if (failed && ms > 0) await sleep(drive, own, `${keyOf(path, own)}/wait`, ms);
    return work(own);
  });
}

export function withRepair(
  { step: { repair }, inOrder }: Playing,
  frame: Frame,
  work: (frame: Frame, forModel?: Failed) => Promise<unknown>,
) {
  const steps = stepsOf(repair);
  return again(frame, timesOf(repair), "r", async (own, failed) => {
    if (failed && steps) await inOrder("repair", steps, within(own, undefined, errorOf(failed)));
    return work(own, steps ? undefined : failed);
  });
}

export async function withRecover(
  { step: { recover }, inOrder }: Playing,
  frame: Frame,
  work: Work,
) {
  try {
    return await work(frame);
  } catch (error) {
    if (!recover || !(error instanceof Failed)) throw error;
    return inOrder("recover", recover, within(frame, undefined, errorOf(error)));
  }
}

/** Nothing that stopped the work stops its clean-up. If both fail, it is the work's failure that is told. */
export async function withCleanUp(
  { step: { cleanUp }, inOrder }: Playing,
  frame: Frame,
  work: Work,
) {
  if (!cleanUp) return work(frame);
  const [watched, tally] = tallied(frame);
  const never = new AbortController().signal;
  const putBack = async () =>
    tally.hasBegun &&
    inOrder("cleanUp", cleanUp, {
      ...frame,
      stopped: never,
      interrupted: never,
      timeouts: [],
      cleansUp: true,
    });

  const result = await work(watched).catch(async (error) => {
    if (error instanceof Failed || error instanceof Stopped)
      await putBack().catch((other) => other instanceof Failed || Promise.reject(other));
    throw error;
  });
  await putBack();
  return result;
}
