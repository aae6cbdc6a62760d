import { mapStrings } from "@keelson/core-contracts/internal";
import { redactValue } from "@keelson/safety/internal";
import type { Removed } from "../model/receipt.js";

/** Everything that Keelson hands to a model as prose is inside this element. */
export const RECALLED_TAG = "keelson-memory";

const RECALLED = new RegExp(`<${RECALLED_TAG}>[^<]*</${RECALLED_TAG}>`, "g");
/** A tag in backticks is being talked about. */
const PRIVATE_TAG = /`<\/?private>`|<(\/?)private(?:\s[^<>]{0,200})?>/gi;

export interface Cleaned<Value> {
  readonly value: Value;
  readonly removed: Removed[];
}

/** Takes what must never be stored out of every string of a JSON value. */
export async function clean<Value>(given: Value): Promise<Cleaned<Value>> {
  const removed = new Set<Removed>();
  const noting = (what: Removed, before: string, after: string) => {
    if (after !== before) removed.add(what);
    return after;
  };

  const fresh = mapStrings(given, (text) => {
    const open = noting("private", text, withoutPrivate(text));
    return noting("recalled", open, open.replace(RECALLED, ""));
  });
  const { value, kinds } = await redactValue(fresh);
  if (kinds.length > 0) removed.add("credential");
  return { value, removed: [...removed] };
}

/** Spans nest, and one that is never closed runs to the end. Line numbers stay as they were. */
function withoutPrivate(text: string): string {
  let kept = "";
  let from = 0;
  let depth = 0;
  const pass = (to: number) => {
    const piece = text.slice(from, to);
    kept += depth === 0 ? piece : piece.replace(/[^\n]+/g, "");
  };

  for (const { 0: tag, 1: closing, index } of text.matchAll(PRIVATE_TAG)) {
    if (closing === undefined || (closing && depth === 0)) continue;
    pass(index);
    from = index + tag.length;
    depth += closing ? -1 : 1;
  }
  pass(text.length);
  return kept;
}
