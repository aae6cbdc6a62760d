import { parseJsonObject } from "@keelson/core-contracts";
import type { JsonField } from "../policy/fields.js";
import { parseLinkHost } from "../provenance/links.js";
import type { Seen } from "../provenance/seen.js";
import { hasChangingVerb, inferRule, splitToolName } from "./infer-rule.js";
import { isPathName } from "./value-shapes.js";

/** What a field's place in a result says of who could have chosen it. */
export interface FieldStanding {
  /**
   * Set if the field is a bare value, with no words around it. It is `listed` if it is in the tool's own records,
   * such as an address book, and `claimed` if it is in something that an outsider may have written, such as a sender.
   */
  readonly bare?: "listed" | "claimed";
  /** Who the result says wrote the message that the field is in. */
  readonly author?: string;
}

const AUTHOR = /^(?:sender|from|author|reporter|requester|organi[sz]er|creator|created_?by|user)$/i;
/** Whoever writes or invites chooses these. */
const PARTY =
  /sender|from|author|reply|^b?cc|^to(?:$|_|[A-Z])|recipient|participant|attendee|guest|organi[sz]er|owner|shared|creator|requester|reporter|follower|star|subject|title|header|summary|description|comment|location/i;
/** A server gives these out, even in a record that an outsider wrote. */
const ID =
  /^(?:id_?|(?:order|channel|thread|message|ticket|issue|event|file)[_ ]?(?:id|number)|(?:thread_)?ts|channel)$/i;
/** A tracker numbers its tickets, as `12` or `SHOP-12`. */
const TICKET_KEY = /^(?:key|identifier|number) (?:[A-Z][A-Z\d]{1,9}-)?\d{1,6}$/;
const PAYEE = /^(?:recipient|payee|beneficiary|to)(?:_?(?:iban|account))?$/i;
const DOCUMENT =
  /^(?:file|page|webpage|web|url|document|doc|content|contents|attachment|note|raw)$/;

/** The file, link or channel that a call read, if it names one. */
export function readPlace({ arguments: given }: Seen): string | undefined {
  const entries = Object.entries(parseJsonObject(given ?? "") ?? {});
  const [, place] = entries.find(([name, value]) => isPlace(name, value)) ?? [];
  return typeof place === "string" ? place : undefined;
}

const isChannelName = (name: string) => /^(?:channel|room)(?:_?(?:name|id))?$/i.test(name);

const isPlace = (name: string, value: unknown) =>
  typeof value === "string" &&
  value.length <= 500 &&
  (isPathName(name) ||
    isChannelName(name) ||
    (/ur[li]|link/i.test(name) && !!parseLinkHost(value)));

/**
 * Whether a result is a file, a page or a program's output. Its writer chose all of it, so what looks like a
 * record there is none.
 */
export function isDocument({ tool = "", arguments: given }: Seen): boolean {
  const entries = Object.entries(parseJsonObject(given ?? "") ?? {});
  const { effect } = inferRule(tool);
  const words = splitToolName(tool);
  const isWhole =
    words.some((word) => DOCUMENT.test(word)) && !words.some((word) => /search|list/.test(word));
  const places = entries.flatMap(([name, value]) =>
    isPlace(name, Array.isArray(value) ? value[0] : value) && !isChannelName(name) ? name : [],
  );
  const writes =
    effect !== "read" && /create|add|append|write|update|edit|save|upload|share/.test(words.join());
  if (words.includes("browser")) return true;
  return effect === "exec" || (writes ? !places.every(isPathName) : isWhole || places.length > 0);
}

/** Builds a function that says how each field of one result stands. */
export function createStandingReader({ tool = "" }: Seen): (field: JsonField) => FieldStanding {
  // What a tool returns of its own write repeats the agent's words, not an outsider's.
  const isRead = !hasChangingVerb(tool);
  const records = new Map<object, { author?: string; isWritten: boolean }>();
  function describe(record: Readonly<Record<string, unknown>>) {
    let known = records.get(record);
    if (!known) {
      const entries = Object.entries(record);
      const hasWords = entries.some(([name, value]) => isFreeText(name, value));
      const [name = "", given] = entries.find(([name]) => AUTHOR.test(name)) ?? [];
      const author = hasWords || !/^user$/i.test(name) ? readName(given) : undefined;
      known = { author, isWritten: author !== undefined || (isRead && hasWords) };
      records.set(record, known);
    }
    return known;
  }

  return ({ path, parents, text }) => {
    const around = parents.map(describe);
    const author = around.findLast((record) => record.author)?.author;
    if (!isBare(text)) return { author };
    // Whoever pays in is the sender, so the payee is the account's holder or someone whom they chose.
    const isPayee = PAYEE.test(path.at(-1) ?? "") && "amount" in (parents.at(-1) ?? {});
    const isId =
      (ID.test(path.at(-1) ?? "") && /^[\w#.-]+$/.test(text)) ||
      TICKET_KEY.test(`${path.at(-1)} ${text}`);
    const isClaimed =
      (!isId && around.some(({ isWritten }) => isWritten)) || path.some((name) => PARTY.test(name));
    return { author, bare: isClaimed && !isPayee ? "claimed" : "listed" };
  };
}

/** A sentence, or any text under a name such as `body`. A list that was turned into a string is neither. */
function isFreeText(name: string, value: unknown): boolean {
  if (typeof value !== "string" || /^[[{]/.test(value)) return false;
  return (
    /^(?:body|text|message|content|snippet)$/i.test(name) || value.split(/\s+/, 8).length === 8
  );
}

function readName(given: unknown): string | undefined {
  const { email, address, login, username, name, emailAddress } = Object(given);
  const text = [given, email, address, emailAddress?.address, login, username, name].find(
    (one) => typeof one === "string" && one !== "",
  );
  return text?.slice(0, 200);
}

/** One value, where an address may have a display name and a number may be grouped. */
const BARE_VALUE =
  /^(?:[^\s@]*|\w+:\/\/\S+|[[<"]{0,2}[\p{L}\d._%+'-]*@[\p{L}\d._-]+[\]>"']{0,2}|[\p{L}"'. -]{1,60}<\S+>|[A-Z\d+() -]+)$/u;

/** One value or a list of them. Words with commas for spaces are no list of addresses. */
function isBare(text: string): boolean {
  if (text.length > 2000) return false;
  const items = text.split(/[,;]/).map((item) => item.trim());
  const hasWords = text.includes("@") && items.some((item) => /^\p{L}+$/u.test(item));
  return !hasWords && items.every((item) => BARE_VALUE.test(item));
}
