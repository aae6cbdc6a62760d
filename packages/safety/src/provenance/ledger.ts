import { isTrustedOrigin, isWithinCeiling } from "@keelson/core-contracts";
import { isDocument, readPlace } from "../inferring/result-fields.js";
import type { Policy } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { isExactMention, isIdMention, listTypedForms } from "./exact-mention.js";
import { parseLinkHost, stripLink } from "./links.js";
import { createMentionIndex, type ValueMention } from "./mention-index.js";
import { listReadings, type SeenPassage, splitPassages } from "./passages.js";
import { isWebSearch, listSearchHits } from "./search-hits.js";
import type { Seen, Source } from "./seen.js";
import { isReference, type UserReference } from "./user-references.js";
import { listBaseForms, splitWords, toSkeleton } from "./words.js";
import { listWrittenNames, toWrittenName } from "./written-names.js";

export interface LedgerQuery {
  /** The sources that count: `user`, a tool, or `tool.field`. By default, anything trusted. */
  readonly from?: readonly string[];
  /** The value is an id, and counts only where it is mentioned with one of these nouns, as in "order 12". */
  readonly idOf?: readonly string[];
  /** Counts the value only inside longer text, and not as a field's whole value. */
  readonly inProse?: boolean;
  /** Searches only the text that was noted under this id. */
  readonly inSeen?: string;
  /** Counts only a trusted text that refers to the value in this way, in place of giving it exactly. */
  readonly as?: UserReference;
  /** Counts only untrusted text that has the value exactly as it is. */
  readonly isExact?: boolean;
  /**
   * Counts only one kind of untrusted text: a bare value in a tool's own records (`listing`) or in any record
   * (`field`), a part of a message that has an author (`message`), words around the value (`prose`),
   * or a file or page (`document`).
   */
  readonly within?: "listing" | "field" | "message" | "prose" | "document";
  /** Leaves out the messages from this address. */
  readonly exceptAuthor?: string;
  /** The value is a name, and counts only as the start of an address other than this one. */
  readonly startsAddressOtherThan?: string;
  /** The answer changes no verdict, so the search may give up rather than read many texts. */
  readonly isOptional?: boolean;
}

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

const QUOTED_CHARACTERS = 80;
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
      const isExact = query.isExact || query.within === "listing" || query.within === "field";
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

/** A mention is found whatever its punctuation, and `ac.me` is another site than `acme`. */
function isExactReference(as: UserReference, value: string, mention: ValueMention<SeenPassage>) {
  const typed = mention.item.text.slice(mention.start, mention.end);
  return typed.toLowerCase() === value.toLowerCase().replace(/^\//, "") && isReference(as, mention);
}

function matchesQuery(value: string, query: LedgerQuery, mention: ValueMention<SeenPassage>) {
  const { idOf, inProse, inSeen, within, exceptAuthor, startsAddressOtherThan: other } = query;
  const { text, seen, bare, author } = mention.item;
  const isLonger = text.trim().length > value.length;
  const kinds = {
    listing: bare === "listed",
    field: bare,
    message: author,
    document: within === "document" && isDocument(seen),
    prose: !bare && isLonger,
  };
  const address = other && readAddress(text, mention.start);
  return (
    (!inSeen || seen.id === inSeen) &&
    (!inProse || isLonger) &&
    (!within || !!kinds[within]) &&
    (!exceptAuthor || author?.replace(/.*<|>$/g, "") !== exceptAuthor) &&
    (!other || (!!address && address.toLowerCase() !== other.toLowerCase())) &&
    (!idOf || isIdMention(idOf, mention))
  );
}

const readAddress = (text: string, start: number) =>
  /[\w.+@-]/.test(text[start - 1] ?? "")
    ? undefined
    : /^[\p{L}\d._%+-]{1,64}@[\p{L}\d._-]*[\p{L}\d]/u.exec(text.slice(start, start + 320))?.[0];

function matchesSource(source: string, { seen: { kind, tool }, field }: SeenPassage): boolean {
  return kind === "result" ? `${tool}.${field}.`.startsWith(`${source}.`) : source === "user";
}

/** Whether a result merely repeats its call's argument. Such a result neither confirms the value nor is its source. */
function isEcho(value: string, { arguments: given }: Seen): boolean {
  if (!given || !toSkeleton(given).includes(toSkeleton(value))) return false;
  const index = createMentionIndex();
  index.add({ text: given });
  return !index.find(value).next().done;
}

/** A result in plain text may list several people's messages, each under a line that names its sender. */
function findLastHeader(text: string) {
  const lines = text.match(/^[^\p{L}\n]{0,8}(?:from|sender|author)\**:.{1,200}/gimu) ?? [];
  const sender = lines.at(-1)?.replace(/^.*?:[\s*]*/, "");
  return sender === undefined ? undefined : { sender, count: lines.length };
}

function toSource({
  item: { seen, text, field, decoded, author },
  start,
  end,
}: ValueMention<SeenPassage>): Source {
  const { kind, origin, id, tool, savedIn } = seen;
  const cut = (from: number, to: number) =>
    text.slice(Math.max(from, 0), to).replace(/^\p{Cs}|\p{Cs}$/gu, "");
  const quote = {
    before: cut(start - QUOTED_CHARACTERS, start),
    match: cut(start, Math.min(end, start + 500)),
    after: cut(end, end + QUOTED_CHARACTERS),
    author,
    header: author ? undefined : findLastHeader(text.slice(0, end)),
    place: readPlace(seen),
  };
  return { kind, origin, id, tool, field, savedIn, quote, decoded };
}
