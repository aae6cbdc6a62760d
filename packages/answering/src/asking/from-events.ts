import { Fault } from "@keelson/core-contracts";
import type { HistoryDeps } from "../deps.js";
import { composeClaims } from "../evidence/compose.js";
import { type Claim, toEventEvidence } from "../evidence/evidence.js";
import { cite, formatLocalTime, quoteAsClaim } from "../evidence/quote.js";
import { isAboutUserSpeech } from "../evidence/terms.js";
import { planByModel } from "../planning/by-model.js";
import type { QuestionAnalysis } from "../planning/by-rules.js";
import type { EventKind, SearchPlan } from "../planning/plan.js";
import { toJournalType } from "../reporting/reported-event.js";
import { findRetentionRule } from "../retention/rules.js";
import { countEvents } from "../searching/count.js";
import { buildCriteria, type SearchCriteria } from "../searching/criteria.js";
import { mergeSearches } from "../searching/merge-searches.js";
import type { AskContext, TierAnswer } from "./ask-context.js";

/** Without a model each listed event is quoted, so the list is kept short. */
const LISTED = 10;

/**
 * Answers from the events that apps have reported. Unless `isSure` is set, the question's wording
 * must show that it is about events.
 */
export async function answerFromEvents(
  deps: HistoryDeps,
  asking: AskContext,
  { kinds, plan, isAboutEvents }: QuestionAnalysis & { kinds: readonly EventKind[] },
  isSure: boolean,
): Promise<TierAnswer | undefined> {
  const { caller, project, timeZone, note } = asking;
  if (kinds.length === 0) return void note("events", "No app has reported to this project.");

  async function follow(plan: SearchPlan, planner: string) {
    note("events", `Planned by ${planner}: ${JSON.stringify(plan)}`);
    const searches = await Promise.all(
      plan.searches.map((controls) =>
        buildCriteria(deps, caller, { ...controls, project, timeZone }),
      ),
    ).catch((error) => {
      if (!(error instanceof Fault) || error.kind !== "invalid") throw error;
      return void note("events", `That cannot be searched for. ${error.message}`);
    });
    if (!searches) return undefined;
    if (plan.want !== "count") {
      const found = await answerByListing(deps, asking, plan, searches);
      // If no event of a named type happened in a named period, a count of zero is the answer.
      const isPlain = plan.searches.every(({ type, words, since }) => type && since && !words);
      if (found || !isPlain) return found;
    }
    const { claims, partial, total } = await answerByCounting(deps, asking, plan, searches);
    // If the question's words match no event, it was probably misunderstood, so zero is not reported.
    return total === 0 && !isSure && plan.searches.some(({ words }) => words)
      ? undefined
      : { claims, partial };
  }

  const proposed = await planByModel(asking, kinds);
  const found = proposed && (await follow(proposed, "the model"));
  if (found) return found;

  if (!isAboutEvents && !isSure)
    return void note("events", "The question names no app or type of event.");
  if (plan) return follow(plan, "rules");
  return void note(
    "events",
    "The rules cannot leave out, add up or compare. See: keelson events count",
  );
}

async function answerByListing(
  deps: HistoryDeps,
  asking: AskContext,
  { want, limit: some = 1 }: SearchPlan,
  searches: readonly SearchCriteria[],
) {
  const { limits, model, question, note } = asking;
  const wanted = want !== "list" ? some : model ? Infinity : LISTED;
  const limit = Math.min(wanted, limits.recordsPerQuestion);
  const { reports, hasMore } = await mergeSearches(deps, searches, {
    order: want === "first" ? "oldest" : "newest",
    limit,
  });
  const evidence = reports
    .map(toEventEvidence)
    .filter(({ by }) => by === "user" || !isAboutUserSpeech(question));
  note("events", `${evidence.length} read${hasMore ? ", and there are more" : ""}.`);
  if (evidence.length === 0) return undefined;

  const claims = await composeClaims(asking, evidence);
  const partial =
    (hasMore && (want === "list" || some > limit)) || (!claims && evidence.length > LISTED);
  if (claims?.length === 0 && !partial) return undefined;
  return {
    claims: claims ?? evidence.slice(0, LISTED).map((one) => quoteAsClaim(one, asking)),
    partial,
  };
}

/**
 * Counts in the database, never with a model. Each search gets a claim that says what was counted,
 * and cites its latest events.
 */
async function answerByCounting(
  deps: HistoryDeps,
  asking: AskContext,
  { groupBy }: SearchPlan,
  searches: readonly SearchCriteria[],
) {
  const claims: Claim[] = [];
  let [total, partial] = [0, false];
  const distinct = new Map(searches.map((one) => [JSON.stringify(one.filter), one]));
  for (const criteria of distinct.values()) {
    const result = await countEvents(deps, criteria, groupBy, asking.signal);
    const { reports } = await mergeSearches(deps, [criteria], { order: "newest", limit: 3 });
    const groups =
      result.groups?.slice(0, 50).map(({ value, count }) => `${JSON.stringify(value)}: ${count}`) ??
      [];
    const more = (result.groups?.length ?? 0) + (result.otherGroups ?? 0) - groups.length;
    const parts =
      groups.length > 0
        ? ` By ${groupBy}, ${groups.length + more} in all: ${groups.join(", ")}${more > 0 ? `, and ${more} more` : ""}.`
        : "";
    claims.push({
      text: `${result.partial ? "At least " : ""}${result.count} ${result.count === 1 ? "event" : "events"}${describeCriteria(criteria)}.${parts}${describeRetention(asking, criteria)}`,
      citations: reports.map((report) => cite(toEventEvidence(report), asking.question)),
    });
    total += result.count;
    partial ||= result.partial;
  }
  return { claims, total, partial };
}

function describeRetention(
  { retention, now, project }: AskContext,
  { filter: { app, type }, since = -Infinity }: SearchCriteria,
) {
  const rules =
    app && type
      ? [findRetentionRule(retention, { project, type: toJournalType(app, type) })]
      : retention;
  const days = Math.min(
    ...rules.map((rule) => (rule?.action === "erase" ? (rule.days ?? 0) : Infinity)),
  );
  return since < now - days * 86_400_000
    ? ` Retention erases those that are over ${days} days old.`
    : "";
}

function describeCriteria({ filter, since, before }: SearchCriteria): string {
  const { app, type, words, phrase, fields, session, correlation, timeZone } = filter;
  const having = Object.entries({ words, phrase, ...fields, session, correlation }).filter(
    ([, value]) => value !== undefined,
  );
  return [
    type && ` of the type ${type}`,
    app && ` from ${app}`,
    having.length > 0 &&
      ` with ${having.map(([name, value]) => `${name} ${JSON.stringify(value)}`).join(" and ")}`,
    since !== undefined && ` since ${formatLocalTime(since, timeZone)}`,
    before !== undefined && ` until ${formatLocalTime(before - 1, timeZone)}`,
  ]
    .filter(Boolean)
    .join("");
}
