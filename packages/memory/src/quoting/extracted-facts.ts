import {
  highestSensitivity,
  isWithinCeiling,
  type Sensitivity,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { ReadContext, WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { isProtected } from "../knowing/witnesses.js";
import { canConflict, type MemoryType, SENSITIVE_DOMAINS } from "../model/labels.js";
import { loadMemories, loadRecords, type StoredMemory } from "../model/records.js";
import { findSpeakersProject } from "../scopes/personal-statements.js";
import { listSearchWords, parseStatement } from "../statements/compare-statements.js";
import { findOnSubject } from "../statements/find-replacement.js";
import {
  buildLearnerCaller,
  catchRefusal,
  type HeardMessage,
  type HeardResult,
  rememberHeard,
} from "../statements/learn-from-message.js";
import { hasSensitiveTopic } from "../statements/sensitive-topics.js";
import {
  createSpeakerTest,
  findQuotingMemories,
  type QuotedWords,
  readQuotedWords,
} from "./quoted-words.js";
import { isBorneOut, isPersonsWord, replaceByQuote } from "./replace-by-quote.js";
import { isSupported, mayRepeat, saysAll } from "./support.js";

/* What a configured model has extracted from a message: checked, compared, and then stored. */

const MAX_ALIKE = 5;
/** The speaker's latest memories make up the rest, since a change need share no word with what it changes. */
const MAX_COMPARED = 8;

export interface ProposedFact {
  readonly type: MemoryType;
  readonly text: string;
  readonly quote: string;
}

/** A fact that its quote supports, and what the model made of it beside the memories. */
export interface ExtractedFact extends ProposedFact {
  readonly words: QuotedWords;
  readonly repeats?: string;
  readonly replaces?: string;
  readonly isConfirmed?: boolean;
}

/** Checks a proposed fact against its message, with no store. */
export function checkFact(
  message: HeardMessage,
  fact: ProposedFact,
): ExtractedFact | { unlearned: "unsupported" | "sensitive" } {
  const words = isSupported(fact, message.text) && readQuotedWords(message, fact.quote);
  if (!words) return { unlearned: "unsupported" };
  return hasSensitiveTopic(words.text) ? { unlearned: "sensitive" } : { ...fact, words };
}

const asLearner = <Context extends ReadContext>(context: Context, words: QuotedWords) => ({
  ...context,
  caller: buildLearnerCaller(weakestOrigin(words.origin, "agent"), words.message.endUser),
});

/** Lists the memories to compare a fact with: its speaker's own, and none more sensitive than its message. */
export async function findComparableMemories(
  given: ReadContext,
  { text, words }: ExtractedFact,
  sensitivity: Sensitivity,
): Promise<StoredMemory[]> {
  const [from, { message }] = [asLearner(given, words), words];
  const { project, endUser } = message;
  const [isOwn, ceiling] = [
    await createSpeakerTest(from, words),
    highestSensitivity("internal", sensitivity),
  ];
  const isComparable = (memory: StoredMemory) =>
    isOwn(memory) &&
    canConflict(memory.body.type) &&
    isWithinCeiling(ceiling, memory.sensitivity) &&
    !SENSITIVE_DOMAINS.includes(memory.body.domain ?? "") &&
    memory.body.sources.every(({ id }) => id !== message.id);

  const alike = await findOnSubject(from, message, [
    text,
    ...listSearchWords(parseStatement(words.text)),
  ]);
  const whose = endUser === undefined ? [] : [facet.endUser(endUser)];
  const facets = [facet.kind("memory"), facet.status("active"), ...whose].map((one) => [one]);
  const latest = await browseMemories(from, { project, facets, openAt: from.now(), limit: 30 });
  const all = [...alike.filter(isComparable).slice(0, MAX_ALIKE), ...latest.filter(isComparable)];
  return [...new Map(all.map((memory) => [memory.id, memory])).values()].slice(0, MAX_COMPARED);
}

/**
 * Stores the facts of one message. Sentences that a model has been through before add nothing, however
 * it words them now, so a message can be read twice.
 */
export async function storeFacts(to: WriteContext, facts: readonly ExtractedFact[]) {
  const known: boolean[] = [];
  for (const { text, words } of facts) {
    const [from, { message }] = [asLearner(to, words), words];
    const quoting = await findQuotingMemories(from, words);
    // The rules may have filed it for all the speaker's projects.
    const project = await findSpeakersProject(to, message);
    if (project)
      quoting.push(
        ...(await findQuotingMemories(from, { ...words, message: { ...message, project } })),
      );
    known.push(quoting.some((memory) => !isPersonsWord(memory) || saysAll(memory.body.text, text)));
  }
  const results: (HeardResult | { unlearned: "known" })[] = [];
  for (const [at, fact] of facts.entries())
    results.push(await storeFact(asLearner(to, fact.words), fact, known[at] === true));
  return results;
}

async function storeFact(to: WriteContext, fact: ExtractedFact, isKnown: boolean) {
  const { type, text, quote, words, repeats, replaces } = fact;
  const [found] = await loadMemories(to, [replaces ?? repeats ?? []].flat());
  const old = found?.status === "active" ? found : undefined;
  const isChange = old && replaces && !(await isSaidNext(to, old, words.message));
  const isPersons = old && isPersonsWord(old);

  if (isChange && isPersons) {
    const statement = { text, people: old.body.people, domain: old.body.domain };
    const claim = { words, statement, old, isConfirmed: true };
    if (await isBorneOut(to, claim)) return catchRefusal(replaceByQuote(to, claim));
  }
  if (isKnown) return { unlearned: "known" } as const;

  const isRepeat = old && repeats && mayRepeat(text, old.body.text, fact.isConfirmed === true);
  // Replacing a protected memory waits for review. Any other would go at once, so it must be a model's own.
  const mayReplace = isChange && (isPersons ? isProtected(old) : words.arePlain);
  return rememberHeard(
    to,
    { ...words.message, origin: words.origin },
    {
      ...(isRepeat ? { type: old.body.type, text: old.body.text } : { type, text }),
      quote,
      key: JSON.stringify([quote, text]),
      isSuggested: true,
      replaces: mayReplace ? old : undefined,
    },
  );
}

/** Messages that were stored together have one time, so only their order shows which came later. */
async function isSaidNext(from: ReadContext, { body }: StoredMemory, { id }: HeardMessage) {
  const [own, ...others] = (
    await loadRecords(from, [id, ...body.sources.map((one) => one.id)])
  ).values();
  return others.some(
    (other) =>
      own?.kind === "message" &&
      other.kind === "message" &&
      other.stream === own.stream &&
      other.time === own.time &&
      other.version > own.version,
  );
}
