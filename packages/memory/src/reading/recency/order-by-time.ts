import type { Found, Hit, Search } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import type { ReadContext } from "../../deps.js";
import { loadHitRecords } from "../../indexing/find.js";
import type { StoredRecord } from "../../model/records.js";
import { replacesStatement } from "../../statements/compare-statements.js";
import { findReplacements } from "./find-replacements.js";
import { findStatement, readSubject, type Subject } from "./find-statement.js";
import { rescore } from "./moved-hits.js";
import {
  getAuthority,
  getStatedTime,
  isOlder,
  type StatingHit,
  selectRivals,
  sortLatestFirst,
} from "./rival-hits.js";
import { asksForFirst, type Tense } from "./tense.js";

/** How many of the best hits are compared by time, and the share of the best score that each needs. */
export const COMPARED = 30;
const MIN_SCORE = 0.3;
/** With this much of the question, the latest statement also goes ahead of an older hit that states nothing. */
const LEADING_COVERAGE = 0.8;
/** How many statements move up. More than one, since the very latest may be on a neighbouring subject. */
const LIFTED = 2;
const ENDING = /\b(?:no longer|any ?more)\b/i;
const QUESTION = /[?？]\W{0,3}$|^\W{0,3}(?:what|which|who|where|when|how)\b/i;

/**
 * Moves the latest statements on a search's subject ahead of the others, and marks the older ones.
 * If the question asks what held before, the older ones move ahead instead.
 */
export async function orderByTime(
  from: ReadContext,
  request: Search,
  { hits, terms }: Pick<Found, "hits" | "terms">,
  tense: Exclude<Tense, "past">,
): Promise<RecallHit[]> {
  const compared = selectCompared(request.query, hits);
  const replacements =
    tense === "present" ? await findReplacements(from, request, hits, terms) : [];
  if (compared.length < 2 && replacements.length === 0) return hits;
  const records = await loadHitRecords(from, compared);
  const subject = readSubject(request.query, terms);
  const statements = listStatements(subject, compared, records);
  const rivals = sortLatestFirst(selectRivals(subject, [...statements, ...replacements]));
  const [latest] = rivals;
  if (!latest) return hits;
  const older = rivals.filter((one) => one.hit !== latest.hit && isOlder(one, latest));
  const former = asksForFirst(request.query)
    ? older.toSorted(
        (a, b) => getAuthority(b.record) - getAuthority(a.record) || a.hit.time - b.hit.time,
      )
    : older;
  const lifted = tense === "present" ? rivals.slice(0, LIFTED) : former.slice(0, LIFTED);

  const [first] = hits;
  const record = first && records.get(first.id);
  const leads = tense === "present" && record && isOvertaken({ hit: first, record }, latest);
  const rivalHits = new Set(rivals.map(({ hit }) => hit));
  const place =
    leads || !hits.includes(latest.hit) ? 0 : hits.findIndex((hit) => rivalHits.has(hit));
  const ordered = new Set([...hits.slice(0, place), ...lifted.map(({ hit }) => hit), ...hits]);

  const later = { id: latest.hit.id, time: getStatedTime(latest) };
  const marked = [...ordered].map((hit) => {
    const replaced = replacements.find((one) => one.hit === hit)?.replaced;
    return {
      ...hit,
      ...(replaced && { replaced }),
      ...(older.some((one) => one.hit === hit) && { later }),
    };
  });
  return rescore(marked, hits);
}

/**
 * Lists the hits that state something on the subject, in their order. A plain remark is one too if
 * another hit says that it no longer holds.
 */
function listStatements(
  subject: Subject,
  hits: readonly Hit[],
  records: ReadonlyMap<string, StoredRecord>,
): StatingHit[] {
  function read(hit: Hit, takesRemarks: boolean): StatingHit | undefined {
    const record = records.get(hit.id);
    if (!record || isDocument(record)) return undefined;
    const text = record.body.text.slice(hit.start, hit.end);
    const isAssertion = takesRemarks || record.kind === "memory";
    const statement = findStatement(subject, text, { isAssertion });
    return statement && { ...statement, hit, record };
  }
  const statements = hits.map((hit) => read(hit, false));
  const endings = statements.flatMap((one) => (one && ENDING.test(one.sentence) ? one : []));
  return hits.flatMap((hit, at) => {
    if (statements[at] || endings.length === 0) return statements[at] ?? [];
    const remark = read(hit, true);
    const isEnded =
      remark &&
      endings.some(
        (one) => hit.time <= one.hit.time && replacesStatement(one.sentence, remark.sentence),
      );
    return isEnded ? remark : [];
  });
}

/**
 * A score is about 1 at best, and far more for an exact match. A search for a phrase compares only
 * those. An exact match of a question is the same question asked before, so it sets no bar.
 */
function selectCompared(query: string, hits: readonly Hit[]): Hit[] {
  const best = Math.min(hits[0]?.score ?? 0, QUESTION.test(query) ? 1 : Infinity);
  return hits.slice(0, COMPARED).filter(({ score }) => score >= best * MIN_SCORE);
}

/** A document's time is when it was imported, which says nothing of when it was true. */
const isDocument = (record: StoredRecord) =>
  record.kind === "source" && record.body.ref !== undefined;

const isOvertaken = (first: Pick<StatingHit, "hit" | "record">, latest: StatingHit) =>
  latest.coverage >= LEADING_COVERAGE &&
  !isDocument(first.record) &&
  getStatedTime(first) < getStatedTime(latest) &&
  getAuthority(first.record) <= getAuthority(latest.record);
