import { analyse, extractKeyTerms, parseSmallNumber, SMALL_NUMBER } from "@keelson/retrieval";
import type { AskContext } from "../asking/ask-context.js";
import { DENIAL } from "../evidence/terms.js";
import { analyseName, matchKinds } from "./match-kinds.js";
import type { EventKind, SearchPlan } from "./plan.js";
import { readTimeFilters } from "./time-filters.js";

/** Words that ask for events without saying which. */
const FRAMING = new Set(
  analyse(
    "event count report log record app application occur newest oldest earliest activity history everything went going far per group break broken down type day hour until",
  ),
);
const SOME = new RegExp(
  String.raw`\b(last|latest|newest|first|oldest|most recent) (${SMALL_NUMBER})\b`,
  "i",
);
const QUANTITY =
  /\bhow (?:many|much|often)\b|\b(?:total|sum|average|most(?! recent)|least|largest|smallest|biggest|highest|lowest)\b/i;
/** Wording that needs a sum, a comparison or an exclusion, which no search can provide. */
const ARITHMETIC =
  /\bhow much\b|\btotal (?!number)\w|\b(?:sum|average|most(?! recent)|least|largest|smallest|biggest|highest|lowest|except|or|(?:after|before) the (?:last|first|latest))\b|\b(?:over|under|above|below|than) \W?\d/i;
const PAST = /\b(?:did|was|were|went|have been|has been|\w{2,}ed)\b/i;

function detectIntent(text: string): SearchPlan["want"] {
  if (/\bhow (?:many|often)\b|\bcount\b/i.test(text)) return "count";
  if (/\b(?:last|latest|newest|most recent(?:ly)?|current(?:ly)?)\b/i.test(text)) return "latest";
  if (/\b(?:first|earliest|oldest)\b/i.test(text)) return "first";
  return /\bnumber of\b/i.test(text) ? "count" : "list";
}

/** "By city", "how many cities" and "which city had the most" are all answered by a count for each. */
function detectGrouping(text: string, fields: readonly string[]) {
  for (const pattern of [
    /\b(?:by|per|for each) (\w+)/i,
    /\bhow many (\w+)/i,
    /\b(?:which|what) (\w+)(?=.* most(?! recent))/i,
  ]) {
    const [words = "", name = ""] = pattern.exec(text) ?? [];
    const field = fields.find((one) => name && analyseName(one).join() === analyse(name).join());
    const groupBy = /^(?:by|per|for|wh)\w* (?:each )?(?:app|type|day|hour|session)$/i.test(words)
      ? name.toLowerCase()
      : field && `data.${field}`;
    if (groupBy) return { groupBy, text: text.replace(words, " ").replace(/\bmost\b/i, " ") };
  }
  return { text };
}

export interface QuestionAnalysis {
  /** Absent if searches cannot answer the question. */
  readonly plan?: SearchPlan;
  /** The question names an app, a type, or events in general. */
  readonly isAboutEvents: boolean;
  /** The question is about events, and asks what happened rather than how something is done. */
  readonly isAboutThePast: boolean;
  readonly asksQuantity: boolean;
}

/**
 * Plans searches from a question's period, app and type, and from whether it asks for a count or
 * the latest. Its remaining key words must occur in the events.
 */
export async function planByRules(
  { question, now, timeZone }: AskContext,
  kinds: readonly EventKind[],
): Promise<QuestionAnalysis> {
  const { rest, periods } = await readTimeFilters(question, now, timeZone);
  const [some = "", which = "", amount] = SOME.exec(rest) ?? [];
  const { apps, chosen, terms, isOfMessages } = matchKinds(rest, kinds);
  const fields = (chosen.length > 0 ? chosen : kinds).flatMap((kind) => kind.fields);
  // A field that is named like the type, such as an order's id, is no grouping.
  const { groupBy, text } = detectGrouping(
    rest.replace(some, which),
    fields.filter((one) => !analyseName(one).every((term) => terms.has(term))),
  );

  const understood = new Set([
    ...FRAMING,
    ...terms,
    ...(chosen.length > 0 ? fields.flatMap(analyseName) : []),
  ]);
  const telling = new Set(extractKeyTerms(text).filter((term) => !understood.has(term)));
  const words = (text.match(/[\p{L}\p{N}\p{M}]+/gu) ?? []).filter((word) =>
    analyse(word).some((term) => telling.has(term)),
  );
  const targets =
    chosen.length > 0
      ? chosen.map(({ app, type }) => ({ app, type }))
      : apps.map((app) => ({ app }));
  const searches = (targets.length > 0 ? targets : [{}]).flatMap((target) =>
    (periods.length > 0 ? periods : [{}]).map((period) => ({
      ...target,
      ...period,
      words: words.slice(0, 20).join(" ") || undefined,
    })),
  );

  const want = groupBy ? "count" : detectIntent(text);
  const [counted = ""] = analyse(/\bhow many (\w+s)\b/i.exec(text)?.[1] ?? "events");
  const isBeyond =
    DENIAL.test(text) ||
    ARITHMETIC.test(text) ||
    !(terms.has(counted) || counted === "event" || counted === "time");
  const isAboutEvents = targets.length > 0 || /\b(?:events?|happened)\b/i.test(text);
  const isOccurrence = PAST.test(text) || periods.length > 0 || (want !== "list" && !isBeyond);
  return {
    plan: isBeyond
      ? undefined
      : { want, searches, groupBy, limit: amount ? parseSmallNumber(amount) : undefined },
    isAboutEvents,
    isAboutThePast: isAboutEvents && isOccurrence && !(isOfMessages && want === "list"),
    asksQuantity: QUANTITY.test(question),
  };
}
