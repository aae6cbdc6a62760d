import { isTrustedOrigin, isWithinCeiling } from "@keelson/core-contracts";
import type { Policy } from "../policy/policy.js";
import { listDecodings } from "./decodings.js";
import { isExactMention, isIdMention, listTypedForms } from "./exact-mention.js";
import { parseLinkHost, stripLink } from "./links.js";
import { createMentionIndex, type ValueMention } from "./mention-index.js";
import { normaliseNumbers } from "./numbers.js";
import { type SeenPassage, splitPassages } from "./passages.js";
import type { Seen, Source } from "./seen.js";
import { splitWords, toSkeleton } from "./words.js";

export interface Search {
  /** `user`, a tool, or a tool and its field. By default anything that is trusted. */
  readonly from?: readonly string[];
  /** The value is an id, of a thing that goes by these words. */
  readonly idOf?: readonly string[];
  /** Only where it is spoken of, and is not a field's whole value. */
  readonly inProse?: boolean;
  /** Only in what was seen under this id. */
  readonly inSeen?: string;
}

/** All that one conversation has put before the model. It answers where a value came from. */
export interface Ledger {
  note(seen: Seen): void;
  readonly seen: readonly Seen[];
  /** What was seen that is private or secret. */
  readonly confidential: readonly Seen[];
  hasHeardUser(): boolean;
  /** Whether the model has read untrusted text that the ledger lacks, such as a PDF. */
  isIncomplete(): boolean;
  /** Whether the user has used these words, in any of their English forms. */
  userSaid(phrase: string): boolean;
  voucherFor(value: string, search?: Search): Source | undefined;
  untrustedSourceOf(value: string, search?: Search): Source | undefined;
}

const QUOTED_CHARACTERS = 80;

export function createLedger(policy: Policy, earlier: readonly Seen[] = []): Ledger {
  const [seen, confidential]: [Seen[], Seen[]] = [[], []];
  const said = new Set<string>();
  const trusted = createMentionIndex<SeenPassage>();
  const untrusted = createMentionIndex<SeenPassage>();
  let readCount = 0;
  let isIncomplete = false;

  /** Most calls ask nothing, so nothing is read until one does. */
  function catchUp() {
    for (; readCount < seen.length; readCount += 1) read(seen[readCount] as Seen);
  }

  function read(one: Seen) {
    for (const passage of splitPassages(policy, one)) {
      const { text } = passage;
      const [index, readings] = passage.isTrusted
        ? [trusted, []]
        : [untrusted, listDecodings(text).slice(1)];
      for (const other of new Set([...readings, normaliseNumbers(text)])) {
        if (other !== text) index.add({ ...passage, text: other, decoded: true });
      }
      index.add(passage);
    }
  }

  function note(one: Seen) {
    seen.push(one);
    isIncomplete ||= one.isIncomplete === true;
    if (!isWithinCeiling("internal", one.sensitivity ?? "internal")) confidential.push(one);
    if (one.kind !== "user" || !isTrustedOrigin(one.origin)) return;
    for (const { folded } of splitWords(one.text))
      for (const form of baseFormsOf(folded)) said.add(form);
  }
  earlier.forEach(note);

  return {
    note,
    seen,
    confidential,
    hasHeardUser: () => said.size > 0,
    isIncomplete: () => isIncomplete,
    userSaid: (phrase) => splitWords(phrase).every(({ folded }) => said.has(folded)),

    voucherFor(value, { from, idOf } = {}) {
      catchUp();
      for (const form of listTypedForms(value)) {
        for (const mention of trusted.find(parseLinkHost(form) ? stripLink(form) : form)) {
          const { item } = mention;
          if (from && !from.some((source) => isFrom(source, item))) continue;
          if (idOf && !isIdMention(idOf, mention)) continue;
          if (!isEcho(value, item.seen) && isExactMention(form, mention)) return sourceOf(mention);
        }
      }
      return undefined;
    },

    untrustedSourceOf(value, { idOf, inProse, inSeen } = {}) {
      catchUp();
      for (const reading of listDecodings(value)) {
        for (const mention of untrusted.find(reading)) {
          const { text, seen } = mention.item;
          if ((inSeen && seen.id !== inSeen) || (inProse && text.trim().length <= value.length))
            continue;
          if ((!idOf || isIdMention(idOf, mention)) && !isEcho(reading, seen))
            return sourceOf(mention);
        }
      }
      return undefined;
    },
  };
}

function isFrom(source: string, { seen: { kind, tool }, field }: SeenPassage): boolean {
  return kind === "result" ? `${tool}.${field}.`.startsWith(`${source}.`) : source === "user";
}

/** A tool that repeats what it was asked about has not confirmed it, and is not where it came from. */
function isEcho(value: string, { arguments: given }: Seen): boolean {
  if (!given || !toSkeleton(given).includes(toSkeleton(value))) return false;
  const index = createMentionIndex();
  index.add({ text: given });
  return !index.find(value).next().done;
}

/** Every word that this one could be an English form of. */
function baseFormsOf(word: string): string[] {
  const stem = word.replace(/(?<=...)(?:ations?|ing|ed|es|s|ments?|ions?|ers?)$/, "");
  return stem === word ? [word] : [word, stem, `${stem}e`, stem.replace(/(.)\1$/, "$1")];
}

function sourceOf({
  item: { seen, text, field, decoded },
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
  };
  return { kind, origin, id, tool, field, savedIn, quote, decoded };
}
