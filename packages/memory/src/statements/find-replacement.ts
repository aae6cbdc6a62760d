import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { search, toIds } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import { canConflict } from "../model/labels.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { isInScope } from "../model/visibility.js";
import { isFirstPerson } from "../people/names.js";
import { normaliseText } from "../text/sentences.js";
import { isWordedAsRule } from "./classify-clause.js";
import { compareStatements, listSearchWords, parseStatement } from "./compare-statements.js";
import { createOwnershipTest, isPersonWitness, type SpokenBody } from "./speakers.js";

type NewStatement = SpokenBody &
  Pick<MemoryBody, "type" | "role" | "metadata" | "validFrom" | "validUntil"> & {
    readonly project: string;
  };

/** What the conversation around a statement shows, and its own words do not. */
export interface ReplacementHints {
  readonly isChange?: boolean;
  /** The memories that it takes back, as "forget that" does. */
  readonly withdraws?: readonly StoredMemory[];
}

/** How a statement stands to the memories on the same subject. */
export interface Replacement {
  /** Its speaker's earlier statements, which it retires. */
  readonly replaced: readonly StoredMemory[];
  /** Its speaker's later statement, which was stored first, and when that was said. */
  readonly replacedBy?: { readonly id: string; readonly at: number };
  /** Those that it contradicts and cannot retire: someone else's, or ones that say more. */
  readonly contested: readonly StoredMemory[];
  isOwn(memory: StoredMemory): boolean;
  /** Whether the two are different people's words, each about themselves. */
  isAnothers(memory: StoredMemory): boolean;
}

export const NO_REPLACEMENT: Replacement = {
  replaced: [],
  contested: [],
  isOwn: () => false,
  isAnothers: () => false,
};

const MAX_COMPARED = 60;

/** A withdrawal is stored as an episode, and is the only one that bears on what holds. */
const isStanding = ({ type, role, witnesses }: Pick<MemoryBody, "type" | "role" | "witnesses">) =>
  role === undefined &&
  (canConflict(type) || (type === "episode" && witnesses[0]?.heard !== undefined));

/** Compares a person's statement with the active memories on its subject, by wording and time. */
export async function findReplacement(
  from: ReadContext,
  said: NewStatement,
  { isChange, withdraws }: ReplacementHints = {},
): Promise<Replacement> {
  const isOwn = isStanding(said) && (await createOwnershipTest(from, said));
  if (!isOwn) return NO_REPLACEMENT;
  const isAnothers = (memory: StoredMemory) =>
    said.endUser === undefined &&
    [said, memory.body].every(
      ({ text, witnesses }) => isFirstPerson(text) && witnesses.some(isPersonWitness),
    ) &&
    !isOwn(memory);
  const unchanged = { ...NO_REPLACEMENT, isOwn, isAnothers };
  if (withdraws) return { ...unchanged, replaced: withdraws.filter(isOwn) };
  // What holds for a while leaves the standing rule to come back to.
  if (said.validUntil !== undefined) return unchanged;

  const parsed = parseStatement(said.text, { type: said.type, isChange });
  const compared = (await findOnSubject(from, said, listSearchWords(parsed))).map((memory) => {
    const [other, at] = [parseStatement(memory.body.text, memory.body), findTimeSaid(memory.body)];
    const isLater = at > said.validFrom;
    const verdict = isLater ? compareStatements(other, parsed) : compareStatements(parsed, other);
    return { memory, at, isLater, verdict, isOwn: isOwn(memory) };
  });

  const earlier = compared.filter(
    (one) => !one.isLater && one.isOwn && one.memory.body.type !== "episode",
  );
  const [certain = [], possible = []] = ["certain", "likely"].map((wanted) =>
    earlier.filter(({ verdict }) => verdict === wanted).map(({ memory }) => memory),
  );
  // "The rule about deploys" is not a fact about them.
  const likely = possible.filter(
    ({ body }) =>
      !/\brules?\b/i.test(said.text) || body.type !== "fact" || isWordedAsRule(body.text),
  );
  const isPlain = likely.length === 1 || /\b(?:rules|everything)\b/i.test(said.text);
  const replaced = certain.length === 0 && isPlain ? likely : certain;
  const [next] = compared
    .filter(
      ({ isLater, isOwn, verdict, memory: { body } }) =>
        isLater &&
        isOwn &&
        verdict &&
        verdict !== "partial" &&
        body.validUntil === undefined &&
        body.witnesses.some(isPersonWitness),
    )
    .sort((a, b) => a.at - b.at);
  const contested = compared
    .filter(
      ({ verdict, isOwn, memory }) =>
        (verdict === "partial" || (verdict === "certain" && !isOwn)) &&
        memory.body.type !== "episode",
    )
    .map(({ memory }) => memory);
  // An earlier copy of the same words gives way too, since the replacement dates from now.
  const copies = compared
    .filter(
      ({ memory, isOwn, isLater }) =>
        isOwn && !isLater && normaliseText(memory.body.text) === normaliseText(said.text),
    )
    .map(({ memory }) => memory);
  return {
    replaced: replaced.length > 0 ? [...replaced, ...copies] : [],
    replacedBy: next && { id: next.memory.id, at: next.at },
    contested,
    isOwn,
    isAnothers,
  };
}

/** Finds the active memories of the same end user that have any of these words. */
export async function findOnSubject(
  from: ReadContext,
  { project, endUser, metadata = {} }: Pick<NewStatement, "project" | "endUser" | "metadata">,
  words: readonly string[],
): Promise<StoredMemory[]> {
  if (words.length === 0) return [];
  const whose = endUser === undefined ? [] : [facet.endUser(endUser)];
  const facets = [facet.kind("memory"), facet.status("active"), ...whose].map((one) => [one]);
  const request = {
    project,
    query: words.join(" "),
    facets,
    openAt: from.now(),
    limit: MAX_COMPARED,
  };
  const found = await loadMemories(from, toIds((await search(from, request)).hits));
  // A program may tell its users or cases apart by a field of its own.
  const isFiledApart = ({ metadata: other = {} }: MemoryBody) =>
    Object.entries(other).some(([name, value]) => name in metadata && metadata[name] !== value);
  return found.filter(
    (memory) =>
      memory.body.endUser === endUser &&
      isStanding(memory.body) &&
      isInScope(from.caller, memory) &&
      !isFiledApart(memory.body),
  );
}

/** When a person last said it. A memory that quotes a message may have been learned long after. */
export function findTimeSaid({
  validFrom,
  witnesses: [author, ...others],
  sources,
}: MemoryBody): number {
  const isQuoted = sources.some(({ quote }) => quote !== undefined);
  const first = isQuoted ? Math.min(validFrom, author?.at ?? validFrom) : validFrom;
  return Math.max(first, ...others.filter(isPersonWitness).map(({ at }) => at));
}
