import { cleanForStorage } from "@keelson/safety";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, loadHitRecords } from "../indexing/find.js";

export interface EndUserWords {
  readonly project: string;
  readonly endUser: string;
  readonly texts: readonly string[];
}

/** What an end user has said since a model last answered them. */
export interface LatestWords extends EndUserWords {
  readonly conversation: string;
  /** The conversation's id was made for it, so a retry of its opening request has another. */
  readonly isUnnamed: boolean;
}

/** The run at the gateway in which a message was said, if it was. Such a message's own id starts with the run's. */
export const readChatRun = (ref: string | null | undefined) => /^(run_\w+)-/.exec(ref ?? "")?.[1];

/** For how long the same words in a new conversation are taken for a retry. */
const RETRY_MS = 3_600_000;

/**
 * Counts how many of the texts, from the first, are what was stored last in their conversation. A
 * client sends them again with each retry and each tool result. The same words after others are
 * not counted, since the user may have changed their mind back. `after` is the last message stored.
 */
export async function countStoredTurns(from: ReadContext, words: LatestWords) {
  const { project, endUser, conversation, isUnnamed, texts } = words;
  const own = [facet.endUser(endUser)];
  const messages = [own, [facet.kind("message")]];
  const latest = { project, limit: texts.length };

  async function listRetried() {
    const since = from.now() - RETRY_MS;
    const { items } = await browse(from, { ...latest, facets: messages, since });
    const [last] = items;
    if (!last) return [];
    // What was remembered for them in another way may have been undone by these words.
    const facets = [own, [facet.kind("memory")]];
    const without = items.map(({ id }) => facet.cites(id));
    const later = await browse(from, { project, facets, without, since: last.time, limit: 1 });
    return later.items.length === 0 ? items : [];
  }

  const facets = [...messages, [facet.conversation(conversation)]];
  const { items } = await browse(from, { ...latest, facets });
  const hits = items.length === 0 && isUnnamed ? await listRetried() : items;
  const records = await loadHitRecords(from, hits);
  const stored = hits.map(({ id }) => records.get(id)?.body.text);
  const { value: cleaned } = await cleanForStorage([...texts]);

  let count = stored.length;
  while (count > 0 && !cleaned.slice(0, count).every((text, at) => text === stored[count - 1 - at]))
    count -= 1;
  return { count, after: hits[0]?.id };
}

/** How many of an end user's latest messages a history is compared with. */
const MAX_COMPARED = 200;

/** Says for each text of a history whether the end user's memory lacks it. A repeat within the history is not lacking. */
export async function findUnstoredTurns(
  from: ReadContext,
  { project, endUser, texts }: EndUserWords,
): Promise<boolean[]> {
  const facets = [[facet.endUser(endUser)], [facet.kind("message")]];
  const { items } = await browse(from, { project, facets, limit: MAX_COMPARED });
  const records = await loadHitRecords(from, items);
  const stored = new Set([...records.values()].map(({ body }) => body.text));
  const { value: cleaned } = await cleanForStorage([...texts]);
  return cleaned.map((text, at) => !stored.has(text) && cleaned.lastIndexOf(text) === at);
}
