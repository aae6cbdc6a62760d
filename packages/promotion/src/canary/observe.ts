import { FULL_GRANT } from "@keelson/core-contracts";
import { CLOCK_SKEW_MS } from "@keelson/core-contracts/internal";
import { type JournalEvent, payloadOf } from "@keelson/event-store";
import type { Candidate } from "../candidate.js";
import type { PromotionDeps } from "../deps.js";
import type { Dossier } from "../dossier.js";
import { type Arm, RunEnrolled } from "../events.js";
import { againstControl, againstFloor, type CanaryResult, tallyOf } from "./bounds.js";

/** Of the latest runs: how many that were enrolled are looked at, and how many of an arm count. */
const [MAX_ENROLLED, MAX_RUNS] = [10_000, 500];
/** In production, few enough that a regression is not lost among the good runs before it. */
const WATCHED_RUNS = 30;

/** How a candidate's canary stands now, if it is in one. In production it is held to the better of the two arms that it passed with. */
export async function observe(
  deps: PromotionDeps,
  candidate: Candidate,
  { moves }: Dossier,
  signal?: AbortSignal,
): Promise<CanaryResult | undefined> {
  const { journal, database, settings } = deps;
  const subject = deps.subjects[candidate.body.kind];
  const since = moves.at(-1)?.time ?? 0;
  if (candidate.status === "shadow")
    return againstFloor(
      tallyOf(await subject.rehearse(candidate, since, signal)),
      subject.floor,
      settings,
    );
  if (candidate.status !== "share" && candidate.status !== "production") return undefined;

  // A clock that was ahead must not hide the runs since it was put right, or a regression would go unseen.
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

  async function tallyIn(arm: Arm, most = MAX_RUNS) {
    const judged: boolean[] = [];
    for (const enrolled of items.flatMap((event) => payloadOf(RunEnrolled, event) ?? [])) {
      signal?.throwIfAborted();
      const isGood =
        enrolled.arm === arm && judged.length < most
          ? await subject.judge(candidate, enrolled.run)
          : undefined;
      if (isGood !== undefined) judged.push(isGood);
    }
    return tallyOf(judged);
  }

  const enrolled = items.length;
  if (candidate.status === "share")
    return {
      ...againstControl(await tallyIn("candidate"), await tallyIn("control"), settings),
      enrolled,
    };
  const { candidate: own = tallyOf([]), control = own } =
    moves.findLast(({ canary }) => canary?.control)?.canary ?? {};
  const better = own.good * control.total > control.good * own.total ? own : control;
  return {
    ...againstControl(await tallyIn("production", WATCHED_RUNS), better, settings),
    enrolled,
  };
}
