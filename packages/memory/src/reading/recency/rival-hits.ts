import { isTrustedOrigin } from "@keelson/core-contracts";
import { extractContentTerms, type Hit } from "@keelson/retrieval";
import type { StoredRecord } from "../../model/records.js";
import { isLikelyContradiction } from "../../text/contradiction.js";
import { measureCoverage } from "../../text/sentences.js";
import type { Subject, SubjectStatement } from "./find-statement.js";

/** A hit that states something on a question's subject. */
export interface StatingHit extends SubjectStatement {
  readonly hit: Hit;
  /** The memory whose wording is on the subject, if the hit is what replaced that. */
  readonly replaced?: string;
  readonly record: StoredRecord;
}

/** The share of the question that the closest statement must have. */
export const MIN_COVERAGE = 0.5;
/** A statement with this share of the closest one's coverage is on the same subject. */
const SAME_SUBJECT = 0.75;
/** Messages of one conversation that are closer in time than this were said on one occasion. */
const OCCASION = 60 * 60 * 1000;
const PERSONAL = /\b(?:I|my|you|your)\b/i;
/** One of many things that are told apart by a number. */
const NUMBERED =
  /(?:\b(?:order|ticket|issue|invoice|booking|reservation|case|parcel|flight|bug|pr|pull request)(?: number| no\.| id)? #?|(?<!\S)#(?![\da-f]{6}\b))([a-z]{0,4}-?\d[\w-]*)/i;

/** Selects the statements that could replace one another: those on one subject, and about one person. */
export function selectRivals({ terms }: Subject, statements: readonly StatingHit[]): StatingHit[] {
  const most = Math.max(...statements.map(({ coverage }) => coverage));
  const close = statements.filter(({ coverage }) => coverage >= most * SAME_SUBJECT);
  const [best] = close;
  if (!best || most < MIN_COVERAGE) return [];
  const isOneWord = terms.filter(({ isKeyTerm }) => isKeyTerm).length < 2;
  return close.filter(
    (one) =>
      one === best ||
      !(
        areAboutTwoPeople(one, best) ||
        areAboutTwoThings(one, best) ||
        (isOneWord && mayBothHold(one, best))
      ),
  );
}

/** One word in common does not make "We deploy from main" a later version of the memory "We deploy on Tuesdays". */
const mayBothHold = (a: StatingHit, b: StatingHit) =>
  [a, b].every(
    ({ record, isChange, replaced }) => record.kind === "memory" && !isChange && !replaced,
  ) && !isLikelyContradiction(a.sentence, b.sentence);

function areAboutTwoPeople(a: StatingHit, b: StatingHit): boolean {
  if (a.record.body.endUser !== b.record.body.endUser) return true;
  const [one, other] = [getSpeaker(a.record), getSpeaker(b.record)];
  const areTwo = a.record.kind === b.record.kind && !!one && !!other && one !== other;
  return areTwo && PERSONAL.test(`${a.sentence} ${b.sentence}`);
}

/** "Order 222 came broken" is no later version of "Order 111 is late". */
function areAboutTwoThings(a: StatingHit, b: StatingHit): boolean {
  const [one, other] = [a, b].map(({ sentence }) => NUMBERED.exec(sentence)?.[1]?.toLowerCase());
  return one !== undefined && other !== undefined && one !== other;
}

function getSpeaker(record: StoredRecord): string | undefined {
  if (record.kind === "message") return record.body.speaker;
  return record.kind === "memory" ? record.body.voice : undefined;
}

/**
 * Being later puts a record ahead only of those whose authority is no higher than its own. A trusted
 * one has the most. An assistant's reply has the least, since it often repeats what it recalled.
 */
export function getAuthority(record: StoredRecord): number {
  if (isTrustedOrigin(record.origin)) return 2;
  return record.kind === "message" && record.body.role !== "user" && !record.body.speaker ? 0 : 1;
}

/** A corrected memory keeps the time from which it holds, but was last stated when it was corrected. */
export function getStatedTime({ hit, record }: Pick<StatingHit, "hit" | "record">): number {
  const isCorrected = record.kind === "memory" && hit.version === record.version;
  return Math.max(hit.time, ...(isCorrected ? record.body.formerly.map(({ until }) => until) : []));
}

const isSameOccasion = (a: StatingHit, b: StatingHit) =>
  a.record.kind === "message" &&
  b.record.kind === "message" &&
  a.record.stream === b.record.stream &&
  Math.abs(a.hit.time - b.hit.time) < OCCASION;

const getTurn = ({ record }: StatingHit) => (record.kind === "message" ? record.version : 0);

/** Within one occasion later talk mostly elaborates, so only a stated change goes ahead of a better match. */
export function sortLatestFirst(statements: readonly StatingHit[]): StatingHit[] {
  return statements
    .map((one) => {
      const beside = statements.filter((other) => other === one || isSameOccasion(one, other));
      return {
        one,
        authority: getAuthority(one.record),
        time: Math.max(...beside.map(getStatedTime)),
        turn: one.isChange ? getTurn(one) : 0,
      };
    })
    .sort((a, b) => b.authority - a.authority || b.time - a.time || b.turn - a.turn)
    .map(({ one }) => one);
}

/** Whether a statement came before the latest one, and does not say the same. */
export function isOlder(one: StatingHit, latest: StatingHit): boolean {
  const isEarlier = isSameOccasion(one, latest)
    ? latest.isChange && getTurn(one) < getTurn(latest)
    : getStatedTime(one) < getStatedTime(latest);
  return isEarlier && measureCoverage(extractContentTerms(latest.sentence), one.sentence) < 1;
}
