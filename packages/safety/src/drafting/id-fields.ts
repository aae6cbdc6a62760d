import { inferRule, splitToolName } from "../inferring/infer-rule.js";
import { createStandingReader, isDocument } from "../inferring/result-fields.js";
import { findShapedValues } from "../inferring/value-shapes.js";
import type { JsonField } from "../policy/fields.js";
import { parseResultFields } from "../provenance/passages.js";
import type { Seen } from "../provenance/seen.js";
import { splitIdentifier } from "../provenance/words.js";

/*
 * A journal may have attacks in it, and no number of honest runs shows who can write a field. So a draft trusts only
 * what a system assigns by itself: the id of a record that a lookup returns, and a list of such ids.
 */

/** A field of a result that is named as an id. */
export interface IdField {
  /** Its path, with `*` for each name that is data, as in `cards.*.id`. */
  readonly selector: string;
  /** What it may be the id of, such as "order". */
  readonly nouns: readonly string[];
  readonly value: string;
  /** False if this occurrence casts doubt on the field. */
  readonly isAssigned: boolean;
}

/** Ids that come from outside, or that are an outsider's own. */
const OUTSIDE =
  /^(?:sender|from|author|reply|requester|guest|external|client|custom|ref|reference|message|mail|email|header|meta|metadata|propertie|attribute|field|tag|label)$/;
const WRAPPER = /^(?:data|result|item|record|row|value|entrie|node|edge)$/;

const toSingular = (word: string) => word.replace(/s$/, "");
const splitNouns = (name: string) => splitIdentifier(name).map(toSingular);
const listToolNouns = (tool: string) => splitToolName(tool).map(toSingular);

/** What a lookup returns: the last noun before any "by" or "for". `list_order_notes` returns notes. */
function listRecordNouns(tool: string): string[] {
  const words = listToolNouns(tool);
  const end = words.findIndex((word) => /^(?:by|for|of|from|with|in)$/.test(word));
  return (end > 0 ? words.slice(0, end) : words)
    .filter((word) => !/^(?:detail|info|list|search|get|lookup|history)$/.test(word))
    .slice(-1);
}

/** What an argument is the id of: "order" for `order_id`, and the tool's words for `id`. Empty if it is no id. */
export function listIdNouns(tool: string, name: string): string[] {
  const [noun, last] = ["", ...splitNouns(name)].slice(-2);
  return last !== "id" ? [] : noun ? [noun] : listToolNouns(tool);
}

/** One token with a digit or in capitals, and no account's number. */
const isIdShaped = (text: string) =>
  /^#?[\w-]{1,64}$/.test(text) && /\d|^[^a-z]*$/.test(text) && findShapedValues(text).length === 0;

/** Lists the ids in a lookup's result. A file, a page and a program's output have none, since their writer chose every word. */
export function listIdFields(seen: Seen): IdField[] {
  const { tool = "", text, isError } = seen;
  if (isError || inferRule(tool).effect !== "read") return [];
  const [readStanding, isWritten] = [createStandingReader(seen), isDocument(seen)];
  return (parseResultFields(text, true) ?? []).flatMap((field) => {
    const steps = field.path.map((name) => (/^[a-z_]+$/i.test(name) ? name : "*"));
    const keyNouns = listKeyNouns(tool, field, steps);
    const nouns = keyNouns.length > 0 ? keyNouns : listListNouns(field, steps);
    if (field.isEmpty || nouns.length === 0) return [];
    const { author, bare } = readStanding(field);
    const isAssigned =
      !isWritten &&
      author === undefined &&
      (keyNouns.length > 0 || bare === "listed") &&
      isIdShaped(field.text) &&
      !steps.flatMap(splitNouns).some((word) => OUTSIDE.test(word));
    return { selector: steps.join("."), nouns, value: field.text, isAssigned };
  });
}

/** What a field is its own record's id of. A ticket's `order_id` is not, and is whatever the ticket's writer typed. */
function listKeyNouns(tool: string, { path, text }: JsonField, steps: readonly string[]): string[] {
  const [noun, last] = ["", ...splitNouns(steps.at(-1) ?? "")].slice(-2);
  if (last !== "id") return [];
  if (noun && path.at(-2) === text) return [noun];
  const holders = steps
    .slice(0, -1)
    .map(splitNouns)
    .filter((words) => words.length > 0);
  const isTop = holders.flat().every((word) => WRAPPER.test(word));
  // A record in `order_notes` is a note, so its `order_id` is another record's.
  const own = (holders.at(-1) ?? []).slice(noun ? -1 : 0);
  const kinds = [...own, ...(isTop ? listRecordNouns(tool) : [])];
  return noun ? kinds.filter((kind) => kind === noun) : kinds;
}

/** What a list such as `orders` or `order_ids` has the ids of. */
function listListNouns({ path, parents }: JsonField, steps: readonly string[]): string[] {
  if (!Array.isArray(parents.at(-1)?.[path.at(-1) ?? ""])) return [];
  return splitNouns(steps.at(-1) ?? "")
    .filter((word) => word !== "id")
    .slice(-1);
}
