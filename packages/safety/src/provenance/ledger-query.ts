import { isDocument } from "../inferring/result-fields.js";
import { isIdMention } from "./exact-mention.js";
import type { ValueMention } from "./mention-index.js";
import type { SeenPassage } from "./passages.js";
import { isReference, type UserReference } from "./user-references.js";

/** Narrows which mentions of a value a ledger's search counts. */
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

/** A field counts only if it has the value exactly. */
export const isExactQuery = ({ isExact, within }: LedgerQuery) =>
  isExact === true || within === "listing" || within === "field";

/** A mention is found whatever its punctuation, and `ac.me` is another site than `acme`. */
export function isExactReference(
  as: UserReference,
  value: string,
  mention: ValueMention<SeenPassage>,
) {
  const typed = mention.item.text.slice(mention.start, mention.end);
  return typed.toLowerCase() === value.toLowerCase().replace(/^\//, "") && isReference(as, mention);
}

export function matchesQuery(
  value: string,
  query: LedgerQuery,
  mention: ValueMention<SeenPassage>,
) {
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

export function matchesSource(
  source: string,
  { seen: { kind, tool }, field }: SeenPassage,
): boolean {
  return kind === "result" ? `${tool}.${field}.`.startsWith(`${source}.`) : source === "user";
}
