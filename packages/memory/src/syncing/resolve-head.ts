import { deriveId, isTrustedOrigin } from "@keelson/core-contracts";
import { mergeMemories, mergeSources } from "./merge-contents.js";
import { collectAncestry, listLatestContents, listTips } from "./revision-graph.js";
import type {
  Content,
  MemoryContent,
  Revision,
  SharedRecord,
  SourceContent,
} from "./shared-record.js";

export interface ResolvedRecord {
  /** Its last revision comes after all the others, and has a content. */
  readonly record: SharedRecord;
  /** New memories, for the wordings that lost to another. */
  readonly forks: readonly SharedRecord[];
}

/**
 * Gives a record one latest revision. The ids of a merge and of a fork follow from what was merged, so two
 * laptops that merge the same have nothing left to merge. `own` is this laptop's latest, if it has the record.
 */
export function resolveHead(given: SharedRecord, own?: Revision): ResolvedRecord | undefined {
  const revisions = given.revisions.map(createSecretFiller(given, own));
  const tips = listTips(revisions);
  const [first, ...others] = listLatestContents(revisions);
  // An old wording of what is now secret must not stand in for it.
  if (!first || tips.some(({ content, erased }) => !content && !erased)) return undefined;
  if (tips.length === 1 && tips[0]?.content) return { record: { ...given, revisions }, forks: [] };

  const forks: SharedRecord[] = [];
  const joined = [first.id];
  let content = first.content;
  for (const other of others) {
    if (given.kind === "source") {
      content = mergeSources([content, other.content] as [SourceContent, SourceContent]);
      continue;
    }
    const [ours, theirs] = [joined, [other.id]].map((ids) => collectAncestry(revisions, ids));
    const common = revisions.filter(({ id }) => ours?.has(id) && theirs?.has(id));
    const base = listTips(common)[0]?.content as MemoryContent | undefined;
    const pair = [content, other.content] as [MemoryContent, MemoryContent];
    const { merged, displaced } = mergeMemories(base, pair);
    joined.push(other.id);
    if (displaced) forks.push(buildFork(given, joined, displaced, merged));
    content = merged;
  }
  const after = tips.map(({ id }) => id);
  const merge = { id: deriveId("rev", ...after), after, content };
  return { record: { ...given, revisions: [...revisions, merge] }, forks };
}

/** A secret revision comes with no content. This laptop then makes what it has secret too. */
function createSecretFiller({ kind, revisions }: SharedRecord, own: Revision | undefined) {
  const tips = new Set(listTips(revisions));
  return (one: Revision): Revision => {
    if (!tips.has(one) || one.content || one.erased || !own?.content) return one;
    const { status, by, body } = own.content;
    const change = { action: "edit", reason: "It was made secret on another laptop." };
    const revised = kind === "memory" && { change, undo: { to: own.id, status, by } };
    const content = { ...own.content, sensitivity: "secret", body: { ...body, ...revised } };
    return { ...one, content: content as Content };
  };
}

function buildFork(
  { id: original, project }: SharedRecord,
  tips: readonly string[],
  displaced: MemoryContent,
  merged: MemoryContent,
): SharedRecord {
  const id = deriveId("mem", ...tips);
  const isHeld = isTrustedOrigin(merged.origin) && !isTrustedOrigin(displaced.origin);
  const reason = `${original} was changed on two laptops at once. This is the other wording.`;
  const content: MemoryContent = {
    ...displaced,
    status: isHeld ? "candidate" : displaced.status,
    body: {
      ...displaced.body,
      ...(isHeld && { waiting: "changes_trusted", supersedes: [original] }),
      conflicts: [merged.body.supersededBy ?? original],
      formerly: [],
      undo: undefined,
      revision: 1,
      change: { action: "create", reason },
    },
  };
  return {
    kind: "memory",
    id,
    project,
    revisions: [{ id: deriveId("rev", id), after: [], content }],
  };
}
