import { MANNER } from "../analysis/manner.js";
import type { QueryPlan } from "../query/plan-query.js";
import type { EntryCandidate } from "./candidate.js";
import { WEIGHTS } from "./weights.js";

const DAY = 24 * 60 * 60 * 1000;

/** Adjusts a score for who said the text, when and how. No adjustment excludes an entry. */
export function applyPriors(plan: QueryPlan, entry: EntryCandidate, score: number): number {
  const timely = scoreTimeliness(plan, entry);
  const timed = (score + WEIGHTS.inPeriod * timely) * (1 + (WEIGHTS.inPeriodGain - 1) * timely);
  // Speaker and manner apply only to messages, so a memory or a passage is not penalised for them.
  if (entry.position === null) return timed;
  return (
    timed *
    (plan.uses("speakers") ? weighSpeaker(plan, entry) : 1) *
    (plan.uses("manner") ? weighManner(plan, entry) : 1)
  );
}

/** 1 inside a period that the query names, falling to 0 away from it. */
export function scoreTimeliness({ periods }: QueryPlan, { time }: EntryCandidate): number {
  return periods.reduce((most, { from, to }) => {
    const days = Math.max((from - time) / DAY, (time - to) / DAY / WEIGHTS.daysAfter, 0);
    // The score drops sharply at a period's edge. Otherwise "yesterday" would include this morning.
    return Math.max(most, time >= from && time < to ? 1 : 0.8 * Math.exp(-days));
  }, 0);
}

export const isByNamedSpeaker = ({ speakers }: QueryPlan, { speaker }: EntryCandidate) =>
  speaker?.split(" ").some((term) => speakers.includes(term)) ?? false;

function weighSpeaker(plan: QueryPlan, entry: EntryCandidate): number {
  const { speakers, about } = plan;
  if (speakers.length > 0) return isByNamedSpeaker(plan, entry) ? 1 : WEIGHTS.otherSpeaker;
  return about === "user" && entry.role !== "user" ? WEIGHTS.otherRole : 1;
}

function weighManner({ asksWhen, about }: QueryPlan, { manner }: EntryCandidate): number {
  const undated = asksWhen ? WEIGHTS.undatedWhenAsked : WEIGHTS.undated;

  return (
    (manner & MANNER.dated ? 1 : undated) *
    (manner & MANNER.addressing && about !== "assistant" ? WEIGHTS.addressing : 1) *
    (manner & MANNER.specific ? 1 : WEIGHTS.vague)
  );
}
