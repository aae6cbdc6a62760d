import { isTrustedOrigin } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, hasEndedMemories, loadHitRecords, search } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import { isMemory, loadMemories, loadVersion, type StoredMemory } from "../model/records.js";
import { isInScope } from "../model/visibility.js";
import { isLikelyContradiction } from "../text/contradiction.js";
import { measureCoverage, normaliseText, splitSentences } from "../text/sentences.js";
import type { Item } from "./item.js";
import { toRelatedMemory } from "./related.js";

/** A wording that no longer holds, and the memory that stands in its place. */
interface RetiredWording {
  readonly said: MemoryBody;
  readonly current: StoredMemory;
}

const MAX_RETIRED = 50;

/** Marks each passage or message that states what has since been corrected, replaced or withdrawn. */
export async function markOutdated(
  from: ReadContext,
  items: readonly Item[],
  query?: string,
): Promise<void> {
  for (const project of new Set(items.map((item) => item.project))) {
    const own = items.filter((item) => item.project === project);
    const retired = await findRetiredWordings(
      from,
      project,
      own.map(({ id }) => id),
      query ??
        own
          .map(({ text }) => text)
          .join(" ")
          .slice(0, 10_000),
    );
    for (const item of own) {
      const stated = retired.find((wording) => isStatingRetired(item, wording));
      if (stated) item.outdated = toRelatedMemory(from, stated.current);
    }
  }
}

/** The retired wordings that rest on these records, or are about the query. */
async function findRetiredWordings(
  from: ReadContext,
  project: string,
  ids: string[],
  query?: string,
) {
  if (!(await hasEndedMemories(from, project))) return [];

  const ended = { project, endedBy: from.now(), facets: [[facet.ends]] };
  const citing = { ...ended, facets: [[facet.ends], ids.map(facet.cites)], limit: MAX_RETIRED };
  const hits = [
    ...(await browse(from, citing)).items,
    ...(query ? (await search(from, { ...ended, query, limit: MAX_RETIRED })).hits : []),
  ];
  const memories = await loadHitRecords(from, hits);

  const retired: RetiredWording[] = [];
  for (const { id, version } of hits) {
    const memory = memories.get(id);
    if (!isMemory(memory) || memory.body.movedTo) continue;
    const earlier = await loadVersion(from, memory, version ?? "");
    if (!earlier || earlier.status === "candidate" || earlier.status === "rejected") continue;
    retired.push({ said: earlier.body, current: await findLatestReplacement(from, memory) });
  }
  return retired;
}

/** Follows the chain of memories that replaced this one, to the last that the caller can see. */
export async function findLatestReplacement(
  from: ReadContext,
  memory: StoredMemory,
): Promise<StoredMemory> {
  const passed = new Set<string>();
  let latest = memory;
  while (latest.body.supersededBy && !passed.has(latest.id)) {
    passed.add(latest.id);
    const [next] = await loadMemories(from, [latest.body.supersededBy]);
    if (!next || !isInScope(from.caller, next)) break;
    latest = next;
  }
  return latest;
}

/** Whether a passage or a message states the old wording, and not the one that replaced it. */
function isStatingRetired(
  { id, text, endUser, origin, time }: Item,
  { said, current }: RetiredWording,
) {
  // What one customer has taken back says nothing about what is shared.
  if (said.endUser !== undefined && said.endUser !== endUser) return false;
  // What was replaced may hold again: a later memory has brought it back, or a person has said it since.
  if (said.supersededBy) {
    const isBack =
      current.status === "active" && normaliseText(current.body.text) === normaliseText(said.text);
    const isSaidSince = isTrustedOrigin(origin) && Date.parse(time) > (said.validUntil ?? Infinity);
    if (isBack || isSaidSince) return false;
  }
  const old = extractContentTerms(said.text);
  const isCited = said.sources.some((source) => source.id === id);
  if (!isCited && (old.length < 2 || measureCoverage(old, text) < 0.75)) return false;

  const currentTerms =
    current.body.text === said.text ? [] : extractContentTerms(current.body.text);
  const gone = old.filter((term) => !currentTerms.includes(term));
  const added = currentTerms.filter((term) => !old.includes(term));
  return splitSentences(text).some(({ text: sentence }) => {
    if (measureCoverage(old, sentence) < (isCited ? 0.5 : 0.75)) return false;
    if (added.length > 0 && measureCoverage(added, sentence) === 1) return false;
    if (!isCited && isLikelyContradiction(said.text, sentence)) return false;
    return gone.length === 0 || measureCoverage(gone, sentence) > 0;
  });
}
