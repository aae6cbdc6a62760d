import { Origin, toIso } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { selectIndependent } from "../knowing/witnesses.js";
import { isRecallable, MemoryAction, MemoryStatus } from "../model/lifecycle.js";
import { loadHistory, loadMemories, loadRecords, type StoredMemory } from "../model/records.js";
import { isInScope, isReadable, mayReview, requireRecord } from "../model/visibility.js";
import { clipText, findClosestSentence } from "../text/sentences.js";
import { readWorkItem } from "../work/work-item.js";
import { Item, RelatedMemory, toItem } from "./item.js";
import { readItems, toWholeHit } from "./read-hits.js";
import { toRelatedMemory } from "./related.js";

const ExplainedRevision = z.object({
  revision: z.int(),
  time: z.string(),
  actor: z.string(),
  action: MemoryAction,
  status: MemoryStatus,
  origin: Origin,
  reason: z.string().optional(),
  text: z.string().optional().describe("Given where it changed."),
});

export const Explanation = z.object({
  id: z.string(),
  status: MemoryStatus,
  writtenBy: z.string(),
  item: Item.optional().describe("Left out if it is forgotten, or waits and is not the caller's."),
  history: z
    .array(ExplainedRevision)
    .describe("A memory's revisions, oldest first. Redacted ones are gone."),
  sources: z.array(Item).describe("What it rests on, each cut to the words that matter."),
  witnesses: z
    .array(
      z.object({
        actor: z.string(),
        origin: Origin,
        time: z.string(),
        run: z.string().optional(),
        counts: z.boolean(),
      }),
    )
    .describe(
      "Who has said it, and which verified runs bore it out. Those that count are independent.",
    ),
  supersedes: z.array(RelatedMemory),
  citedBy: z.array(RelatedMemory).describe("The memories that rest on it."),
});
export type Explanation = z.infer<typeof Explanation>;

const NO_LINKS = { history: [], sources: [], witnesses: [], supersedes: [], citedBy: [] };

/** Where a record came from, how it has changed, and what has been made of it. */
export async function explain(from: ReadContext, id: string): Promise<Explanation> {
  const { caller } = from;
  const work = await readWorkItem(from, id);
  if (work) return { id, status: "active", writtenBy: "keelson", item: work, ...NO_LINKS };
  const record = await requireRecord(from, id);
  const writtenBy =
    record.kind === "memory"
      ? (record.body.witnesses[0]?.actor ?? "")
      : (record.kind === "source" ? record.provenance : record).actor;
  const bare = { id, status: record.status, writtenBy, ...NO_LINKS };
  const [item] = await readItems(from, [toWholeHit(record)]);
  if (!item) return bare;

  const citing = await browseMemories(from, {
    project: record.project,
    facets: [[facet.cites(id)]],
    limit: 50,
  });
  const citedBy = citing
    .filter((one) => isReadable(caller, one))
    .map((one) => toRelatedMemory(from, one));
  if (record.kind !== "memory")
    return { ...bare, item: { ...item, text: clipText(item.text, 1200) }, citedBy };

  const replaced = await loadMemories(from, record.body.supersedes);
  return {
    ...bare,
    status: item.status ?? record.status,
    item,
    citedBy,
    history: await readRevisions(from, record),
    sources: await readSources(from, record),
    witnesses: describeWitnesses(record),
    supersedes: replaced
      .filter((one) => isInScope(caller, one))
      .map((one) => toRelatedMemory(from, one)),
  };
}

function describeWitnesses({
  body: { witnesses },
  origin: own,
}: StoredMemory): Explanation["witnesses"] {
  const counted = selectIndependent(witnesses, own);
  return witnesses.map((witness) => {
    const { actor, origin, at, run } = witness;
    return { actor, origin, time: toIso(at), run, counts: counted.includes(witness) };
  });
}

async function readRevisions(
  from: ReadContext,
  memory: StoredMemory,
): Promise<Explanation["history"]> {
  const revisions = (await loadHistory(from, memory)).filter((one) => isInScope(from.caller, one));
  let shown: string | undefined;
  return revisions.map(({ createdAt, provenance: { actor }, status, origin, body }) => {
    // Text that a reviewer edited out of a candidate was never accepted, so only reviewers see it.
    const isLetIn =
      isRecallable(status) || mayReview(from.caller) || body.text === memory.body.text;
    const text = isLetIn && body.text !== shown ? body.text : undefined;
    shown = text ?? shown;
    return {
      revision: body.revision,
      time: toIso(createdAt),
      actor,
      ...body.change,
      status,
      origin,
      text,
    };
  });
}

async function readSources(from: ReadContext, { body }: StoredMemory): Promise<Item[]> {
  const records = await loadRecords(
    from,
    body.sources.map(({ id }) => id),
  );
  return body.sources.flatMap(({ id, quote }) => {
    const source = records.get(id);
    if (!source || !isReadable(from.caller, source)) return [];
    const { text } = source.body;
    const { start = 0, end = text.length } = findClosestSentence(quote ?? body.text, text) ?? {};
    return {
      ...toItem(source, from.now(), { start, end }),
      text: quote ?? clipText(text.slice(start, end), 600),
    };
  });
}
