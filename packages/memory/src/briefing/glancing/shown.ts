import { join } from "node:path";
import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../../deps.js";
import { loadMemories } from "../../model/records.js";
import type { Item } from "../../reading/item.js";
import { measureCoverage, normaliseText } from "../../text/sentences.js";

/** The share of a sentence's terms at which another text says the same. */
const SAME = 0.8;

/** Where hooks note what each conversation has been shown. */
export const toShownFolder = (keelsonHome: string): string => join(keelsonHome, "shown");

/** Lists the ids of the items that a hand-over or a glance quotes. One that it only refers to, as in "OLDER than …", is not among them. */
export const listShownIds = (text: string): string[] => [
  ...new Set(text.replace(/“[^“”]*”/g, "").match(/\b[a-z]{2,8}_[0-9a-z]{24,64}(?=\))/g)),
];

/**
 * Drops the items that the model has been shown, and those that only say again what it has been shown or what a better
 * item says. A memory that has been corrected since it was shown is news.
 */
export async function dropRepeats(
  from: ReadContext,
  items: readonly Item[],
  shown: ReadonlyMap<string, number>,
  prompt: string,
): Promise<Item[]> {
  const revised = items.filter(({ id, revision = 1 }) => revision > 1 && shown.has(id));
  const corrected = (
    await loadMemories(
      from,
      revised.map(({ id }) => id),
    )
  ).filter(({ id, body }) => body.formerly.some(({ until }) => until > (shown.get(id) ?? 0)));
  const isShown = ({ id }: Item) => shown.has(id) && !corrected.some((one) => one.id === id);
  const said = items.filter(isShown);
  return items.filter((item) => {
    if (isShown(item) || prompt.includes(item.text)) return false;
    return !said.some((earlier) => isRepeat(item, earlier)) && said.push(item);
  });
}

function isRepeat(item: Item, earlier: Item): boolean {
  const [own, other] = [normaliseText(item.text), normaliseText(earlier.text)];
  // One word, such as "not", can be all that tells two memories apart.
  if (item.kind === "memory")
    return earlier.kind === "memory" ? own === other : other.endsWith(own);
  // A memory is learned without the "From now on," that it was said with.
  if (earlier.kind === "memory" && own.endsWith(other)) return true;
  return measureCoverage(extractContentTerms(item.text), earlier.text) >= SAME;
}
