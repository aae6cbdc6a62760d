import type { Entry, TextLocator } from "@keelson/retrieval";
import { lockProjects, type WriteContext } from "../deps.js";
import { buildSourceEntries } from "../indexing/entries.js";
import type { StoredSource } from "../model/records.js";
import { type CommitContext, createImportSteps, type ImportSteps } from "./import-steps.js";

/*
 * A long document enters and leaves the index a few passages at a time. The index always has its
 * first passages, in order, so the last one there says how far that has come. Any other writer
 * replaces all of a document's entries, and the last one shows that too.
 */

export type PassageIndexer = ReturnType<typeof createPassageIndexer>;

const MIN_STEP = 32;

export const isLong = (passages: number) => passages > MIN_STEP;

const isSameEntry = (a: TextLocator | undefined, b: TextLocator | undefined) =>
  a?.version === b?.version && a?.start === b?.start && a?.end === b?.end;

export function createPassageIndexer(context: CommitContext) {
  const { index } = context;
  const [adding, removing, storing] = [MIN_STEP, MIN_STEP / 4, 1].map((minSize) =>
    createImportSteps(context, { minSize, maxSize: 500 }),
  ) as [ImportSteps, ImportSteps, ImportSteps];

  return {
    /** Removes all but the first passage, unless the document changes meanwhile. */
    async trim({ id, project, version }: StoredSource): Promise<void> {
      for (let hasMore = true; hasMore; ) {
        hasMore = await removing.write(removing.size, async (to) => {
          await lockProjects(to, [project]);
          const isSame = (await index.findLast(to.tx, id))?.version === version;
          return isSame && index.trim(to.tx, id, removing.size);
        });
      }
    },

    /** Stores a document with only its first passage in the index. The old text's vectors stay for `finish`. */
    begin: (project: string, store: (to: WriteContext) => Promise<StoredSource | undefined>) =>
      storing.write(1, async (to) => {
        await lockProjects(to, [project]);
        const source = await store(to);
        if (!source) return undefined;
        const entries = buildSourceEntries(source, 2);
        await index.replace(to.tx, [source.id], entries.slice(0, 1), {
          keepVectors: entries.length > 1,
        });
        return source;
      }),

    /** Adds the passages that the index lacks, and says whether there were any. */
    async finish(source: StoredSource): Promise<boolean> {
      const { id, project } = source;
      const entries = buildSourceEntries(source);
      const last = await index.findLast(context.reader, id);
      const first = entries.findIndex((entry) => isSameEntry(entry, last)) + 1;

      for (let next = first; next > 0 && next < entries.length; ) {
        const some: Entry[] = entries.slice(next, next + adding.size);
        const ready = index.analyseAhead(some);
        next = await adding.write(some.length, async (to) => {
          await lockProjects(to, [project]);
          if (!isSameEntry(await index.findLast(to.tx, id), entries[next - 1]))
            return entries.length;
          await ready.add(to.tx, some);
          if (next + some.length === entries.length) await index.vectors.dropUnused(to.tx, [id]);
          return next + some.length;
        });
      }
      return first > 0 && first < entries.length;
    },
  };
}
