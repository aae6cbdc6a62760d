import { CLOCK_SKEW_MS, FULL_GRANT } from "@keelson/core-contracts";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import type { Candidate } from "../candidate.js";
import type { CandidateHistory } from "../candidate-store.js";
import { getSubject, type PromotionDeps } from "../deps.js";
import { type Arm, RunEnrolled } from "../events.js";
import { againstControl, againstFloor, type CanaryResult, countOutcomes } from "./bounds.js";

/** How many of the latest enrolled runs are read, and how many of them count in each arm. */
const [MAX_ENROLLED, MAX_RUNS] = [10_000, 500];
/** The window in production. It is short, so that earlier good runs cannot hide a regression. */
const WATCHED_RUNS = 30;

/**
 * Computes a candidate's current canary result, if its stage has one. In production, the baseline
 * is the better of the two arms of the trial that it passed.
 */
export async function evaluateCanary(
  deps: PromotionDeps,
  candidate: Candidate,
  { moves }: CandidateHistory,
  signal?: AbortSignal,
): Promise<CanaryResult | undefined> {
  const { journal, database, settings } = deps;
  const subject = getSubject(deps, candidate.body.kind);
  const since = moves.at(-1)?.time ?? 0;
  if (candidate.status === "shadow")
    return againstFloor(
      countOutcomes(await subject.replayRuns(candidate, since, signal)),
      subject.floor,
      settings,
    );
  if (candidate.status !== "share" && candidate.status !== "production") return undefined;

  // If the last move was stamped by a clock that ran ahead, read from the beginning. Otherwise the
  // runs since would be hidden, and a regression with them.
  const now = deps.now();
  const query = {
    correlationId: candidate.id,
    types: [RunEnrolled.type],
    since: since > now ? 0 : since,
    before: now + CLOCK_SKEW_MS,
    order: "newest",
  } as const;
  const items: JournalEvent[] = [];
  let cursor: string | undefined;
  do {
    const page = await journal.query(database, FULL_GRANT, { ...query, limit: 1000, cursor });
    items.push(...page.items);
    cursor = page.cursor ?? undefined;
  } while (cursor && items.length < MAX_ENROLLED);

  async function countArm(arm: Arm, most = MAX_RUNS) {
    const judged: boolean[] = [];
    for (const enrolled of items.flatMap((event) => payloadOf(RunEnrolled, event) ?? [])) {
      signal?.throwIfAborted();
      const isGood =
        enrolled.arm === arm && judged.length < most
          ? await subject.judge(candidate, enrolled.run)
          : undefined;
      if (isGood !== undefined) judged.push(isGood);
    }
    return countOutcomes(judged);
  }

  const enrolled = items.length;
  if (candidate.status === "share")
    return {
      ...againstControl(await countArm("candidate"), await countArm("control"), settings),
      enrolled,
    };
  const { candidate: own = countOutcomes([]), control = own } =
    moves.findLast(({ canary }) => canary?.control)?.canary ?? {};
  const better = own.good * control.total > control.good * own.total ? own : control;
  return {
    ...againstControl(await countArm("production", WATCHED_RUNS), better, settings),
    enrolled,
  };
}
