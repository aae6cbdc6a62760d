import { isPersonalProject, toBatches } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories, listIndexedProjects } from "../indexing/find.js";
import { loadRecords, type StoredMemory, type StoredRecord } from "../model/records.js";
import { findRestatements } from "../text/restatements.js";
import { hasWords, measureCoverage, splitSentences } from "../text/sentences.js";
import type { Choice } from "./choose.js";
import { isOtherPersons } from "./copy-rules.js";

/**
 * Finds the memories whose only sources are the chosen records, or that were learned from the chosen
 * runs, and then the memories derived from those.
 */
export async function findDerivedMemories(
  from: ReadContext,
  { selection: { ids = [] }, records, others, attributor: { attributeRecord } }: Choice,
): Promise<StoredMemory[]> {
  const projects = others.length > 0 ? await listIndexedProjects(from) : [];
  const learned = await findCitingMemories(
    from,
    projects.flatMap((project) => others.map(({ id }) => ({ id, project }))),
  );
  // They may have been erased since they were read.
  const chosen = new Map(records.map((record) => [record.id, record]));
  const gone = new Set(chosen.keys());
  const derived = learned.filter(({ id }) => !gone.has(id) && gone.add(id));
  for (let last = [...records, ...derived]; last.length > 0; ) {
    const citers = await findCitingMemories(from, last);
    const stored = await loadRecords(
      from,
      citers.flatMap(({ body }) => body.sources.map(({ id }) => id)),
    );
    const isDerived = (memory: StoredMemory) => {
      const sources = memory.body.sources.flatMap(
        ({ id }) => chosen.get(id) ?? stored.get(id) ?? [],
      );
      const isOthers = (source: StoredRecord) =>
        isOtherPersons(attributeRecord(memory), attributeRecord(source));
      return (
        sources.every(({ id }) => gone.has(id)) &&
        !sources.some(isOthers) &&
        !standsAlone(memory, sources, ids)
      );
    };
    const found = citers.filter(
      (memory) => !gone.has(memory.id) && isDerived(memory) && gone.add(memory.id),
    );
    derived.push(...found);
    last = found;
  }
  return derived;
}

/** With less of its terms in the sources than this, a sentence is the memory's own. */
const MIN_DERIVED_COVERAGE = 2 / 3;

/**
 * A memory is linked by itself to any text that shares a sentence with it. It does not rest on such
 * a text if it also says something else, or if it came up in another conversation.
 */
function standsAlone(
  { body }: StoredMemory,
  sources: readonly StoredRecord[],
  named: readonly string[],
): boolean {
  const mayBeLinkedByItself =
    body.sources.every(({ quote }) => quote === undefined) &&
    sources.every((source) => findRestatements(body.text, source.body.text).length > 0);
  if (!mayBeLinkedByItself) return false;

  const cited = sources.map((source) => source.body.text).join("\n");
  const saysMore = splitSentences(body.text).some(
    ({ text }) =>
      hasWords(text) && measureCoverage(extractContentTerms(text), cited) < MIN_DERIVED_COVERAGE,
  );
  const isElsewhere = ({ id, body: { conversation } }: StoredRecord) =>
    !named.includes(id) &&
    conversation !== undefined &&
    conversation !== (body.conversation ?? conversation);
  return saysMore || sources.every(isElsewhere);
}

export async function findCitingMemories(
  from: ReadContext,
  records: readonly Pick<StoredRecord, "id" | "project">[],
): Promise<StoredMemory[]> {
  const memories: StoredMemory[][] = [];
  // A personal memory may cite a record of any project.
  const personal = (await listIndexedProjects(from)).filter(isPersonalProject);
  for (const project of new Set([...records.map((record) => record.project), ...personal])) {
    const cited = records
      .filter((record) => record.project === project || isPersonalProject(project))
      .map(({ id }) => facet.cites(id));
    for await (const some of toBatches(cited, 200)) {
      memories.push(await browseMemories(from, { project, facets: [some], everyEndUser: true }));
    }
  }
  return memories.flat();
}
