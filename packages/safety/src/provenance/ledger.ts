import { isTrustedOrigin, isWithinCeiling } from "@keelson/core-contracts";
import type { Policy } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { isExactMention, isIdMention, listTypedForms } from "./exact-mention.js";
import {
  isExactQuery,
  isExactReference,
  type LedgerQuery,
  matchesQuery,
  matchesSource,
} from "./ledger-query.js";
import { parseLinkHost, stripLink } from "./links.js";
import { createMentionIndex } from "./mention-index.js";
import { listReadings, type SeenPassage, splitPassages } from "./passages.js";
import { toSource } from "./quote-source.js";
import { isWebSearch, listSearchHits } from "./search-hits.js";
import type { Seen, Source } from "./seen.js";
import { listBaseForms, splitWords, toSkeleton } from "./words.js";
import { listWrittenNames, toWrittenName } from "./written-names.js";

/** Finds where a value came from, in all that one conversation has shown the model. */
export interface LedgerReader {
  /** The texts that are private or secret. */
  listConfidential(): Seen[];
  /** The results in which Keelson has replaced credentials with marks. */
  listRedacted(): Seen[];
  /** The results of the calls that may have written a file of this name, oldest first. */
  listWritingCalls(name: string): Seen[];
  /** Whether a web search has returned this very link, and was not asked for it. */
  isSearchHit(link: string): boolean;
  hasHeardUser(): boolean;
  /** The text of the user's latest message. */
  findLatestRequest(): string | undefined;
  hasReadUntrusted(): boolean;
  /** Whether the model has read untrusted text that the ledger lacks, such as a PDF. */
  isIncomplete(): boolean;
  /** Whether the user has used these words, in any of their English forms. */
  userSaid(phrase: string): boolean;
  /** Finds a trusted text that mentions the value exactly. */
  voucherFor(value: string, search?: LedgerQuery): Source | undefined;
  /** Finds an untrusted text that mentions the value, even in an encoded form. */
  untrustedSourceOf(value: string, search?: LedgerQuery): Source | undefined;
}

/** A ledger that holds its texts in memory. */
export interface Ledger extends LedgerReader {
  note(seen: Seen): void;
  readonly seen: readonly Seen[];
}

const MAX_WRITERS = 64;
/** These words ask for no act: the verbs of "do not send or delete", and of "tell me", which asks for an answer. */
const NOT_A_REQUEST =
  /(?<=\b(?:do not|don['’]?t|never|without) (?:ever )?)\p{L}+(?:(?:, \p{L}+){0,4},? n?or \p{L}+)?|\b(?:tell|give)(?= (?:me|us)\b)|(?<=\blet (?:me|us) )know/giu;

export const isConfidential = ({ sensitivity = "internal" }: Seen) =>
  !isWithinCeiling("internal", sensitivity);

/** The part of a value that a trusted text must have. People leave a link's scheme out. */
export const toSearchedForm = (form: string) => (parseLinkHost(form) ? stripLink(form) : form);

/** Builds a ledger, starting with the `earlier` texts. The policy says which result fields are trusted. */
export function createLedger(policy: Policy, earlier: readonly Seen[] = []): Ledger {
  const [seen, confidential]: [Seen[], Seen[]] = [[], []];
  const said = new Set<string>();
  const trusted = createMentionIndex<SeenPassage>();
  const untrusted = createMentionIndex<SeenPassage>();
  const writers = new Map<string, Seen[]>();
  const searches: Seen[] = [];
  let writersCount = 0;
  let readCount = 0;
  let isIncomplete = false;

  /** Texts are indexed only at the first search, since most calls need none. */
  function catchUp() {
    for (; readCount < seen.length; readCount += 1) read(seen[readCount] as Seen);
  }

  function read(one: Seen) {
    for (const passage of splitPassages(policy, one)) {
      const index = passage.isTrusted ? trusted : untrusted;
      for (const text of listReadings(passage.text, passage.isTrusted))
        index.add({ ...passage, text, decoded: true });
      index.add(passage);
    }
  }

  function note(one: Seen) {
    seen.push(one);
    isIncomplete ||= one.isIncomplete === true;
    if (isConfidential(one)) confidential.push(one);
    if (one.kind === "result" && !one.isError && isWebSearch(one.tool)) searches.push(one);
    if (one.kind !== "user" || !isTrustedOrigin(one.origin)) return;
    for (const { folded } of splitWords(one.text.replace(NOT_A_REQUEST, "")))
      for (const form of listBaseForms(folded)) said.add(form);
  }
  earlier.forEach(note);

  return {
    note,
    seen,
    listConfidential: () => confidential,
    listRedacted: () => seen.filter(({ isRedacted }) => isRedacted),
    listWritingCalls(name) {
      for (; writersCount < seen.length; writersCount += 1) {
        const one = seen[writersCount] as Seen;
        for (const written of listWrittenNames(one.arguments))
          writers.set(written, [...(writers.get(written) ?? []).slice(1 - MAX_WRITERS), one]);
      }
      return writers.get(toWrittenName(name)) ?? [];
    },
    isSearchHit: (link) =>
      searches.some(
        (one) =>
          one.text.includes(link) && listSearchHits(one.text).includes(link) && !isEcho(link, one),
      ),
    hasHeardUser: () => said.size > 0,
    findLatestRequest: () =>
      seen.findLast(({ kind, origin }) => kind === "user" && isTrustedOrigin(origin))?.text ||
      undefined,
    hasReadUntrusted: () => seen.some(({ origin }) => !isTrustedOrigin(origin)),
    isIncomplete: () => isIncomplete,
    userSaid: (phrase) => splitWords(phrase).every(({ folded }) => said.has(folded)),

    voucherFor(value, { from, idOf, as } = {}) {
      catchUp();
      for (const form of listTypedForms(value)) {
        for (const mention of trusted.find(toSearchedForm(form))) {
          const { item } = mention;
          if (from && !from.some((source) => matchesSource(source, item))) continue;
          if (idOf && !isIdMention(idOf, mention)) continue;
          if (isEcho(value, item.seen)) continue;
          if (as ? isExactReference(as, form, mention) : isExactMention(form, mention))
            return toSource(mention);
        }
      }
      return undefined;
    },

    untrustedSourceOf(value, query = {}) {
      const isExact = isExactQuery(query);
      for (const reading of isExact ? [toSearchedForm(value)] : listDecodings(value)) {
        // An indexed ledger has one of these for each text, and an echo then need not be decoded.
        if (seen.length === 1 && isEcho(reading, seen[0] as Seen)) continue;
        catchUp();
        for (const mention of untrusted.find(reading)) {
          if (isExact && (mention.item.decoded || !isExactMention(value, mention))) continue;
          if (matchesQuery(value, query, mention) && !isEcho(reading, mention.item.seen))
            return toSource(mention);
        }
      }
      return undefined;
    },
  };
}

/** Whether a result merely repeats its call's argument. Such a result neither confirms the value nor is its source. */
function isEcho(value: string, { arguments: given }: Seen): boolean {
  if (!given || !toSkeleton(given).includes(toSkeleton(value))) return false;
  const index = createMentionIndex();
  index.add({ text: given });
  return !index.find(value).next().done;
}
