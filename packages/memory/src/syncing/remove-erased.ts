import { isTelling } from "../redacting/copies.js";
import { blackOut, createPhraseFinder, createTextFinder } from "../redacting/phrases.js";
import { toMask } from "../redacting/plan-masks.js";
import { hasWords } from "../text/sentences.js";
import { findMasks, hasMasks, listMaskedWords, maskRecord } from "./find-masks.js";
import {
  type Content,
  isLive,
  listContents,
  type SharedEntry,
  type SharedRecord,
  type Tombstone,
} from "./shared-record.js";

/** All that any laptop is known to have erased. */
export interface Erasures {
  readonly tombstones: Map<string, Tombstone>;
  /** The copies of each record that have lost words or revisions. */
  readonly redacted: ReadonlyMap<string, readonly SharedRecord[]>;
}

export function collectErasures(entries: Iterable<SharedEntry>): Erasures {
  const tombstones = new Map<string, Tombstone>();
  const redacted = new Map<string, SharedRecord[]>();
  for (const entry of entries) {
    if (!isLive(entry)) {
      if (!tombstones.get(entry.id)?.reach) tombstones.set(entry.id, entry);
    } else if (entry.revisions.some(({ erased }) => erased) || hasMasks(entry)) {
      if (!redacted.get(entry.id)?.push(entry)) redacted.set(entry.id, [entry]);
    }
  }
  return { tombstones, redacted };
}

/** Finds the words that a record has to lose, and those of them that were erased wherever they stand. */
export function findLostWords({ redacted }: Erasures, record: SharedRecord) {
  const others = redacted.get(record.id) ?? [];
  const masks = findMasks(record, others);
  const reaches = others.map(({ reach }) => reach);
  const isEverywhere = reaches.includes("text_everywhere");
  const words = isEverywhere || reaches.includes("text") ? listMaskedWords(masks) : [];
  const project = isEverywhere ? undefined : record.project;
  return { masks, searches: words.map((text) => ({ text, project })) };
}

const toWording = (content?: Content) =>
  content &&
  JSON.stringify([content.body.text, "rationale" in content.body && content.body.rationale]);

/**
 * Lists a record's revisions that another laptop has erased, and those which that laptop had not seen and
 * which say the same. Call it before the record is masked: a revision that will lose words is not a repeat.
 */
export function listErasedRevisions(erasures: Erasures, record: SharedRecord): Set<string> {
  const found = new Set<string>();
  const others = erasures.redacted.get(record.id) ?? [];
  const isMasked = findMasks(record, others).size > 0;
  for (const other of others) {
    const theirs = new Map(other.revisions.map(({ id, erased }) => [id, erased]));
    const gone = record.revisions.filter(({ id }) => theirs.get(id));
    const wordings = new Set(
      isMasked ? [] : gone.flatMap(({ content }) => toWording(content) ?? []),
    );
    for (const { id, content, erased } of record.revisions)
      if (!erased && (theirs.get(id) || (!theirs.has(id) && wordings.has(`${toWording(content)}`))))
        found.add(id);
  }
  return found;
}

/** Whether a copy of a record has text that has since been erased. */
export function holdsErasedText(erasures: Erasures, record: SharedRecord): boolean {
  if (erasures.tombstones.has(record.id)) return listContents(record).length > 0;
  if (!erasures.redacted.has(record.id)) return false;
  const erased = listErasedRevisions(erasures, record);
  return (
    record.revisions.some(({ id, content }) => content && erased.has(id)) ||
    findLostWords(erasures, record).masks.size > 0
  );
}

/** The shortest text of an erased record that is looked for in others, as when it is erased by its id. */
const MIN_COPY_LENGTH = 12;

/**
 * Takes out of one file's records what has been erased since it was written. Its laptop may have copied those
 * words into records that no other has seen, so they lose them too. One that goes whole gets a tombstone.
 */
export function removeErased(
  erasures: Erasures,
  records: readonly SharedRecord[],
  isKnownHere: (id: string, revision: string) => boolean,
): SharedRecord[] {
  const { tombstones } = erasures;
  const stale = records.filter((record) => holdsErasedText(erasures, record));
  const { findCopies, conversations } = collectTraces(erasures, stale);

  return records.flatMap((given) => {
    const { id, project } = given;
    if (tombstones.has(id)) return [];
    const erased = listErasedRevisions(erasures, given);
    let record = given;
    if (erasures.redacted.has(id))
      record = maskRecord(record, toMask(findLostWords(erasures, given).masks));
    if (stale.length > 0 && given.revisions.some((one) => !isKnownHere(id, one.id))) {
      const isNew = !given.revisions.some((one) => isKnownHere(id, one.id));
      record = maskRecord(record, (text) => blackOut(text, findCopies(project, text)));
      const body = listContents(record).at(-1)?.body;
      const cited = body && "sources" in body ? body.sources : [];
      const goesWhole =
        conversations.has(JSON.stringify([project, body?.conversation])) ||
        (body && given.kind === "memory" && !hasWords(body.text)) ||
        (cited.length > 0 && cited.every((one) => one.quote && tombstones.has(one.id)));
      if (isNew && goesWhole) {
        tombstones.set(id, { kind: "erased", id });
        return [];
      }
    }
    const revisions = record.revisions.map((one) =>
      erased.has(one.id) ? { id: one.id, after: one.after, erased: true as const } : one,
    );
    return { ...record, revisions };
  });
}

/** Works out, from a file's copies of erased records, the words and the conversations that were erased. */
function collectTraces(erasures: Erasures, stale: readonly SharedRecord[]) {
  const conversations = new Set<string>();
  const phrases = new Map<string, string[]>();
  const searches = new Map<string, { text: string; project?: string }>();
  for (const record of stale) {
    const { id, project } = record;
    const reach = erasures.tombstones.get(id)?.reach;
    for (const { body } of reach ? listContents(record) : []) {
      if (reach === "conversation") {
        if (body.conversation) conversations.add(JSON.stringify([project, body.conversation]));
      } else if (isTelling(body.text, MIN_COPY_LENGTH) && !phrases.get(project)?.push(body.text))
        phrases.set(project, [body.text]);
    }
    for (const one of findLostWords(erasures, record).searches)
      searches.set(JSON.stringify(one), one);
  }
  const finders = [
    ...[...phrases].map(([project, some]) => ({ project, find: createPhraseFinder(some) })),
    ...[...searches.values()].map(({ project, text }) => ({
      project,
      find: createTextFinder(text),
    })),
  ];
  const findCopies = (within: string, text: string) =>
    finders.flatMap(({ project = within, find }) => (project === within ? find(text) : []));
  return { findCopies, conversations };
}
