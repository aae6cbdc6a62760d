import { isTrustedOrigin, type Origin } from "@keelson/core-contracts";
import type { Policy } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { listTypedForms } from "./exact-mention.js";
import { createLedger, isConfidential, type LedgerReader, toSearchedForm } from "./ledger.js";
import type { Seen } from "./seen.js";
import { buildMentionProbes, buildUsersWordProbe, mayMatch, type Probe } from "./signature.js";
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
}

/** A ledger that reads only the texts that its searches need. Search it through `searchLedgers`. */
export interface IndexedLedger extends LedgerReader {
  /** Reads the texts that searches have asked for. Returns false if there were none, and so their answers were final. */
  readWanted(): Promise<boolean>;
}

/** How many unread texts one search asks for. It starts small, since the latest match is usually the answer. */
const BATCH = { first: 2, growth: 4, most: 64 };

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
  texts: readonly Text[],
  read: (wanted: Text[]) => Promise<(Seen | undefined)[]>,
): IndexedLedger {
  const opened = new Map<Text, LedgerReader>();
  const wanted = new Set<Text>();
  const vouchingTools = new Map<string, boolean>();
  /** For each question, the texts that have no answer to it. A search is run again after each batch. */
  const cleared = new Map<string, Set<Text>>();
  let batch = BATCH.first;
  let awaitsVoucher = false;

  /** The first answer from the texts that may have one, latest first. */
  function findFirst<Answer>(
    question: readonly unknown[],
    isCandidate: (text: Text) => boolean,
    ask: (ledger: LedgerReader) => Answer,
  ): Answer | undefined {
    const key = JSON.stringify(question);
    const answerless = cleared.get(key) ?? new Set();
    cleared.set(key, answerless);
    for (let [at, unread] = [texts.length - 1, 0]; at >= 0 && unread < batch; at -= 1) {
      const text = texts[at] as Text;
      if (answerless.has(text) || !isCandidate(text)) continue;
      const ledger = opened.get(text);
      const answer = ledger && ask(ledger);
      if (answer) return answer;
      if (ledger) answerless.add(text);
      else {
        wanted.add(text);
        unread += 1;
      }
    }
    return undefined;
  }

  function listAll(isCandidate: (text: Text) => boolean, ask: (ledger: LedgerReader) => Seen[]) {
    return texts.filter(isCandidate).flatMap((text) => {
      const ledger = opened.get(text);
      if (!ledger) wanted.add(text);
      return ledger ? ask(ledger) : [];
    });
  }

  /** A memory's origin can change after it was recalled, so it may be either trusted or not. */
  function mayVouch({ kind, origin, tool }: Text): boolean {
    if (kind !== "result") return kind === "memory" || isTrustedOrigin(origin);
    if (tool === undefined) return true;
    const vouches = vouchingTools.get(tool) ?? policy.rulesFor(tool).some(({ trusted }) => trusted);
    vouchingTools.set(tool, vouches);
    return vouches;
  }

  return {
    hasHeardUser: () => findFirst(["heard"], isUsers, (one) => one.hasHeardUser()) ?? false,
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
      const probes = [...listTypedForms(value)].map(toSearchedForm).flatMap(buildMentionProbes);
      const wantedBefore = wanted.size;
      const source = findFirst(
        ["voucher", value, query],
        (text) => mayMatchAny(text, probes) && mayVouch(text),
        (one) => one.voucherFor(value, query),
      );
      awaitsVoucher ||= wanted.size > wantedBefore;
      return source;
    },

    untrustedSourceOf(value, query) {
      // The voucher may make this search needless.
      if (awaitsVoucher) return undefined;
      const probes = listDecodings(value).flatMap(buildMentionProbes);
      const isSought = ({ source }: Text) => !query?.inSeen || !source || source === query.inSeen;
      return findFirst(
        ["source", value, query],
        (text) => isSought(text) && mayMatchAny(text, probes) && mayBeUntrusted(text),
        (one) => one.untrustedSourceOf(value, query),
      );
    },

    async readWanted() {
      const asked = [...wanted];
      if (asked.length === 0) return false;
      const found = await read(asked);
      for (const [at, text] of asked.entries()) {
        const seen = found[at];
        opened.set(text, createLedger(policy, seen ? [seen] : []));
      }
      wanted.clear();
      awaitsVoucher = false;
      batch = Math.min(batch * BATCH.growth, BATCH.most);
      return true;
    },
  };
}

const isUsers = ({ kind, origin }: IndexedText) => kind === "user" && isTrustedOrigin(origin);

const mayBeUntrusted = ({ kind, origin }: IndexedText) =>
  kind === "result" || kind === "memory" || !isTrustedOrigin(origin);

const mayMatchAny = ({ signature }: IndexedText, probes: readonly Probe[]) =>
  probes.some((probe) => mayMatch(signature, probe));
