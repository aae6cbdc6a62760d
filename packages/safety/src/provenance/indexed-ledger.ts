import { isTrustedOrigin, type Origin } from "@keelson/core-contracts";
import type { Policy } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { listTypedForms } from "./exact-mention.js";
import {
  createLedger,
  isConfidential,
  type Ledger,
  type LedgerReader,
  toSearchedForm,
} from "./ledger.js";
import { isExactQuery } from "./ledger-query.js";
import { isWebSearch } from "./search-hits.js";
import type { Seen } from "./seen.js";
import {
  buildMentionProbes,
  buildUsersWordProbe,
  buildWrittenNameProbe,
  mayMatch,
} from "./signature.js";
import { splitWords } from "./words.js";

/** What is known of a text without reading it. It only decides what is read, so it may claim too much and never too little. */
export interface IndexedText {
  /** The id that it is noted under, if that is known. */
  readonly source?: string;
  readonly kind: Seen["kind"];
  readonly origin: Origin;
  /** For a result. If it is left out, any tool may have given it. */
  readonly tool?: string;
  readonly isRedacted?: boolean;
  readonly isIncomplete?: boolean;
  readonly isConfidential?: boolean;
  readonly signature: Uint8Array;
  /** The text itself, while its signature is still `MATCHES_ALL` because it waits to be indexed. */
  readonly unsigned?: Seen;
}

/** What spares an indexed ledger work, over a run that is stored. */
interface LedgerOptions<Text> {
  /** Indexes this many more parts of the unsigned texts, and returns all the texts anew. */
  signMore?(parts: number): Promise<readonly Text[]>;
  /** For each question, the texts that have no answer to it. Ledgers with one policy and one reader may share it. */
  readonly answerless?: Map<string, WeakSet<IndexedText>>;
}

/** A ledger that reads only the texts that its searches need. Search it through `searchLedgers`. */
export interface IndexedLedger extends LedgerReader {
  /** Reads the texts that searches have asked for. Returns false if there were none, and so their answers were final. */
  readWanted(): Promise<boolean>;
}

/** How many unread texts one search asks for. It starts small, since the latest match is usually the answer. */
const BATCH = { first: 2, growth: 4, most: 64 };

/** How many texts a search tries where it need not try all. */
const MAX_TRIES = 64;

/** What a search gives until it has the texts that it asked for. Unlike undefined, it ends a chain of `??`. */
const PENDING = false;

export function toIndexedText(seen: Seen, signature: Uint8Array): IndexedText {
  const { kind, origin, tool, isRedacted, isIncomplete } = seen;
  const flags = { isRedacted, isIncomplete, isConfidential: isConfidential(seen) };
  return { kind, origin, tool, signature, ...flags };
}

/** Runs a search again until every ledger has read all that it needs, and returns that last answer. */
export async function searchLedgers<Answer>(
  ledgers: readonly (LedgerReader | IndexedLedger)[],
  search: () => Answer,
): Promise<Answer> {
  for (;;) {
    const answer = search();
    let isFinal = true;
    for (const ledger of ledgers)
      if ("readWanted" in ledger && (await ledger.readWanted())) isFinal = false;
    if (isFinal) return answer;
  }
}

/** Builds a ledger over texts, oldest first. `read` returns each text that it is asked for, or undefined if that is gone. */
export function createIndexedLedger<Text extends IndexedText>(
  policy: Policy,
  given: readonly Text[],
  read: (wanted: Text[]) => Promise<(Seen | undefined)[]>,
  { signMore, answerless = new Map() }: LedgerOptions<Text> = {},
): IndexedLedger {
  const opened = new Map<Text, Ledger>();
  const wanted = new Set<Text>();
  const vouchingTools = new Map<string, boolean>();
  let texts = given;
  let batch = BATCH.first;
  let wantsSignatures = false;
  let awaitsVoucher = false;

  /** An answer from the texts that may have one, which are tried latest first. */
  function findFirst<Answer>(
    question: readonly unknown[],
    isCandidate: (text: Text) => boolean,
    ask: (ledger: LedgerReader) => Answer,
    maxTries = Infinity,
  ): Answer | typeof PENDING | undefined {
    const key = JSON.stringify(question);
    const cleared = answerless.get(key) ?? new WeakSet();
    const unread: Text[] = [];
    let tries = 0;
    for (let at = texts.length - 1; at >= 0 && unread.length < batch && tries < maxTries; at -= 1) {
      const text = texts[at] as Text;
      if (!isCandidate(text)) continue;
      tries += 1;
      if (cleared.has(text)) continue;
      const ledger = opened.get(text);
      const answer = ledger && ask(ledger);
      if (answer) return answer;
      if (!ledger) unread.push(text);
      // A memory may change, and a text that could not be read may come back.
      else if (text.kind !== "memory" && ledger.seen.length > 0)
        answerless.set(key, cleared.add(text));
    }
    for (const text of unread) wanted.add(text);
    return unread.length > 0 ? PENDING : undefined;
  }

  /**
   * The same, among the texts that may mention one of a value's forms. Unsigned texts that have a form letter for
   * letter are tried first. The others are indexed, not searched, since that work is kept even if time runs out.
   */
  function findMention<Answer>(
    question: readonly unknown[],
    forms: readonly string[],
    isSought: (text: Text) => boolean,
    ask: (ledger: LedgerReader) => Answer,
    isOptional = false,
  ) {
    const probes = forms.flatMap(buildMentionProbes);
    const hasForm = (text: Text) =>
      isSought(text) && forms.some((form) => text.unsigned?.text.includes(form));
    const mayMention = (text: Text) =>
      !(signMore && text.unsigned) &&
      probes.some((probe) => mayMatch(text.signature, probe)) &&
      isSought(text);
    const hasUnsigned = signMore && texts.some((text) => text.unsigned && isSought(text));
    const answer =
      (hasUnsigned ? findFirst(question, hasForm, ask, MAX_TRIES) : undefined) ??
      findFirst(question, mayMention, ask, isOptional ? MAX_TRIES : Infinity);
    if (answer !== undefined || isOptional || !hasUnsigned) return answer;
    wantsSignatures = true;
    return PENDING;
  }

  function listAll(isCandidate: (text: Text) => boolean, ask: (ledger: LedgerReader) => Seen[]) {
    return texts.filter(isCandidate).flatMap((text) => {
      const ledger = opened.get(text);
      if (!ledger) wanted.add(text);
      return ledger ? ask(ledger) : [];
    });
  }

  /** Whether a result's tool has fields that the policy trusts, and may be one of the sources that count. */
  function mayResultVouch({ kind, tool }: Text, from?: readonly string[]): boolean {
    if (kind !== "result") return false;
    if (tool === undefined) return true;
    if (from?.every((source) => source.split(".")[0] !== tool.split(".")[0])) return false;
    const vouches = vouchingTools.get(tool) ?? policy.rulesFor(tool).some(({ trusted }) => trusted);
    vouchingTools.set(tool, vouches);
    return vouches;
  }

  return {
    hasHeardUser: () => findFirst(["heard"], isUsers, (one) => one.hasHeardUser()) ?? false,
    findLatestRequest: () =>
      findFirst(["request"], isUsers, (one) => one.findLatestRequest(), 1) || undefined,
    hasReadUntrusted: () => texts.some(({ origin }) => !isTrustedOrigin(origin)),
    isIncomplete: () =>
      findFirst(
        ["incomplete"],
        (text) => text.isIncomplete === true,
        (one) => one.isIncomplete(),
      ) ?? false,
    listRedacted: () =>
      listAll(
        (text) => text.isRedacted === true,
        (one) => one.listRedacted(),
      ),
    listConfidential: () =>
      listAll(
        (text) => text.isConfidential === true,
        (one) => one.listConfidential(),
      ),

    listWritingCalls(name) {
      const probe = buildWrittenNameProbe(name);
      const mayWrite = (text: Text) => text.kind === "result" && mayMatch(text.signature, probe);
      const latest = new Set(texts.filter(mayWrite).slice(-MAX_TRIES));
      return listAll(
        (text) => latest.has(text),
        (one) => one.listWritingCalls(name),
      );
    },
    isSearchHit: (link) =>
      findMention(
        ["hit", link],
        [link],
        ({ kind, tool }) => kind === "result" && (tool === undefined || isWebSearch(tool)),
        (one) => one.isSearchHit(link),
      ) ?? false,

    userSaid: (phrase) =>
      splitWords(phrase).every(({ folded, start, end }) => {
        const probe = buildUsersWordProbe(folded);
        return findFirst(
          ["said", folded],
          (text) => isUsers(text) && mayMatch(text.signature, probe),
          (one) => one.userSaid(phrase.slice(start, end)),
        );
      }),

    voucherFor(value, query) {
      const question = ["voucher", value, query];
      const forms = [...listTypedForms(value)].map(toSearchedForm);
      const probes = forms.flatMap(buildMentionProbes);
      const ask = (one: LedgerReader) => one.voucherFor(value, query);
      const mayHaveSaid = (text: Text) =>
        mayBePersons(text) && probes.some((probe) => mayMatch(text.signature, probe));
      // What a person said comes first, so that no result is read for a value that the user typed.
      const source =
        findFirst(question, mayHaveSaid, ask) ??
        findMention(question, forms, (text) => mayResultVouch(text, query?.from), ask);
      awaitsVoucher ||= source === PENDING;
      return source || undefined;
    },

    untrustedSourceOf(value, { isOptional, ...query } = {}) {
      // The voucher may make this search needless.
      if (awaitsVoucher) return undefined;
      const isSought = (text: Text) =>
        mayBeUntrusted(text) && (!query.inSeen || !text.source || text.source === query.inSeen);
      const ask = (one: LedgerReader) => one.untrustedSourceOf(value, query);
      const question = ["source", value, query];
      const forms = isExactQuery(query) ? [toSearchedForm(value)] : listDecodings(value);
      return findMention(question, forms, isSought, ask, isOptional) || undefined;
    },

    async readWanted() {
      const [asked, mustSign] = [[...wanted], wantsSignatures];
      wanted.clear();
      [wantsSignatures, awaitsVoucher] = [false, false];
      // Reading comes first, since it may settle the answer.
      if (asked.length > 0) {
        const found = await read(asked);
        for (const [at, text] of asked.entries()) {
          const seen = found[at];
          opened.set(text, createLedger(policy, seen ? [seen] : []));
        }
      } else if (mustSign && signMore) texts = await signMore(batch);
      else return false;
      batch = Math.min(batch * BATCH.growth, BATCH.most);
      return true;
    },
  };
}

const isUsers = ({ kind, origin }: IndexedText) => kind === "user" && isTrustedOrigin(origin);

/** A memory's origin can change after it was recalled, so it may be either trusted or not. */
const mayBePersons = ({ kind, origin }: IndexedText) =>
  kind === "memory" || (kind !== "result" && isTrustedOrigin(origin));

const mayBeUntrusted = ({ kind, origin }: IndexedText) =>
  kind === "result" || kind === "memory" || !isTrustedOrigin(origin);
