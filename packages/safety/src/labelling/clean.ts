import { mapStrings } from "@keelson/core-contracts";
import { z } from "zod";
import { redactValue } from "../admitting/redact-value.js";
import { createPrivateFilter, findBriefs } from "./tags.js";

/** What can be taken out of a text before it is stored. */
export const Removed = z.enum(["credential", "private", "recalled"]);
export type Removed = z.infer<typeof Removed>;

/** A value that is ready to store, and what was taken out of it. */
export interface Cleaned<Value> {
  readonly value: Value;
  readonly removed: Removed[];
}

/** Takes private spans, Keelson's own briefs and credentials out of every string of a JSON value. */
export async function cleanForStorage<Value>(given: Value): Promise<Cleaned<Value>> {
  const removed = new Set<Removed>();
  const fresh = mapStrings(given, (text) => {
    const open = createPrivateFilter().filter(text);
    if (open !== text) removed.add("private");
    const briefs = findBriefs(open);
    if (briefs.length > 0) removed.add("recalled");
    const starts = [0, ...briefs.map(({ end }) => end)];
    return starts.map((start, at) => open.slice(start, briefs[at]?.start)).join("");
  });
  const { value, kinds } = await redactValue(fresh);
  if (kinds.length > 0) removed.add("credential");
  return { value, removed: [...removed] };
}
