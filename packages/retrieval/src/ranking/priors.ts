import { MANNER } from "../analysis/manner.js";
import type { Plan } from "../query/plan.js";
import type { Candidate } from "./candidate.js";
import { WEIGHTS } from "./weights.js";

const DAY = 24 * 60 * 60 * 1000;

/** A score by words and meaning, weighed by who said it, when and how. None of it rules anything out. */
export function weighed(plan: Plan, entry: Candidate, score: number): number {
  const timely = timeliness(plan, entry);
  const timed = (score + WEIGHTS.inPeriod * timely) * (1 + (WEIGHTS.inPeriodGain - 1) * timely);
  // A memory or a passage is no turn of talk, and loses nothing by these.
  if (entry.position === null) return timed;
  return (
    timed *
    (plan.uses("speakers") ? bySpeaker(plan, entry) : 1) *
    (plan.uses("manner") ? byManner(plan, entry) : 1)
  );
}

/** 1 inside a period that the query names, falling to 0 away from it. */
export function timeliness({ periods }: Plan, { time }: Candidate): number {
  return periods.reduce((most, { from, to }) => {
    const days = Math.max((from - time) / DAY, (time - to) / DAY / WEIGHTS.daysAfter, 0);
    // The edge of a period is a step, or "yesterday" would take in this morning.
    return Math.max(most, time >= from && time < to ? 1 : 0.8 * Math.exp(-days));
  }, 0);
}

export const isByNamedSpeaker = ({ speakers }: Plan, { speaker }: Candidate) =>
  speaker?.split(" ").some((term) => speakers.includes(term)) ?? false;

function bySpeaker(plan: Plan, entry: Candidate): number {
  const { speakers, about } = plan;
  if (speakers.length > 0) return isByNamedSpeaker(plan, entry) ? 1 : WEIGHTS.otherSpeaker;
  return about === "user" && entry.role !== "user" ? WEIGHTS.otherRole : 1;
}

function byManner({ asksWhen, about }: Plan, { manner }: Candidate): number {
  const undated = asksWhen ? WEIGHTS.undatedWhenAsked : WEIGHTS.undated;

  return (
    (manner & MANNER.dated ? 1 : undated) *
    (manner & MANNER.addressing && about !== "assistant" ? WEIGHTS.addressing : 1) *
    (manner & MANNER.specific ? 1 : WEIGHTS.vague)
  );
}
