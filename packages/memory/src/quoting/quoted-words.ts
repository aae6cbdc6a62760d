import { type Origin, weakestOrigin } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import type { Witness } from "../knowing/witnesses.js";
import { resolveLearnedAudience } from "../model/audience.js";
import type { StoredMemory } from "../model/records.js";
import { findCitingMemories } from "../redacting/derived-memories.js";
import { splitClauses } from "../statements/clauses.js";
import type { HeardMessage } from "../statements/learn-from-message.js";
import { selectOwnLines } from "../statements/own-words.js";
import { createOwnershipTest } from "../statements/speakers.js";
import { findQuotedSentences } from "./support.js";

/** A longer message may hold pasted text with nothing to mark it. */
const MAX_TYPED = 600;
/** In any language, what follows these may be someone else's words. */
const OPENS_QUOTATION = /:\s|[：「『«„“"]/;

/** The sentences of a user's message that a model has quoted from. */
export interface QuotedWords {
  readonly message: HeardMessage;
  readonly text: string;
  readonly start: number;
  readonly end: number;
  /** The message's origin, or `external` for a part that was pasted in. */
  readonly origin: Origin;
  /** Nothing suggests that they are someone else's, a supposition, or about one occasion. */
  readonly arePlain: boolean;
}

export function readQuotedWords(message: HeardMessage, quote: string): QuotedWords | undefined {
  const found = findQuotedSentences(message.text, quote);
  if (!found) return undefined;
  const own = selectOwnLines(message.text).flatMap(({ text, place }) =>
    place === "block" ? [] : text,
  );
  const isOwn = own.join("\n").includes(quote.trim());
  const arePlain =
    isOwn &&
    message.text.length <= MAX_TYPED &&
    !OPENS_QUOTATION.test(message.text.slice(0, found.end)) &&
    splitClauses(found.text).some(({ holds }) => holds);
  return { ...found, message, origin: isOwn ? message.origin : "external", arePlain };
}

/** The speaker as a witness. A model chose the words, so their memory is `agent` at best. */
export const toWitness = ({ message, origin }: QuotedWords, now: number): Witness => ({
  actor: message.actor,
  conversation: message.conversation,
  origin: weakestOrigin(origin, "agent"),
  heard: origin,
  at: Math.min(message.time, now),
});

/** Returns a test of whether a memory is one that the speaker's own words may replace. */
export async function createSpeakerTest(from: ReadContext, words: QuotedWords) {
  const { endUser, speaker } = words.message;
  const witnesses = [toWitness(words, from.now())];
  const audience = endUser === undefined ? resolveLearnedAudience(witnesses) : undefined;
  const people = speaker === undefined ? undefined : [speaker];
  const said = { text: words.text, witnesses, endUser, audience, people };
  return (await createOwnershipTest(from, said)) ?? (() => false);
}

/** Finds the memories, in any status, that quote from the same sentences. */
export async function findQuotingMemories(from: ReadContext, { message, start, end }: QuotedWords) {
  const overlaps = ({ body }: StoredMemory) =>
    body.sources.some(({ id, quote }) => {
      const other = id === message.id && quote && findQuotedSentences(message.text, quote);
      return other && other.start < end && other.end > start;
    });
  return (await findCitingMemories(from, [message])).filter(overlaps);
}
