import { existsSync } from "node:fs";
import { join } from "node:path";
import { servesCustomer } from "@keelson/core-contracts";
import type { FileRemoval, ReadContext } from "../deps.js";
import type { StoredMemory } from "../model/records.js";
import type { Item } from "../reading/item.js";
import { readNote } from "./draft-notes.js";
import { findProjectTop, listPathWords } from "./named-files.js";
import { WorkNoted } from "./note.js";

const endsWithName = (path: string, name: string) => `/${path}`.endsWith(`/${name}`);

/**
 * Marks each memory that names a file which has gone since it was written. A file that is missing is not enough, since
 * it may never have existed: it was there when the memory was stored, or git or a record of work says that it was removed.
 */
export async function markGoneFiles(
  from: ReadContext,
  memories: readonly { item: Item; record: StoredMemory }[],
): Promise<void> {
  if (servesCustomer(from.caller)) return;
  const naming = memories.filter(({ item }) => listPathWords(item.text).length > 0);
  for (const project of new Set(naming.map(({ item }) => item.project))) {
    const top = findProjectTop(from, project);
    const isThere = (path: string) => top !== undefined && existsSync(join(top, path));
    const missing = naming
      .filter(({ item }) => item.project === project)
      .map((one) => ({
        ...one,
        names: listPathWords(one.item.text, top).filter((name) => !isThere(name)),
      }))
      .filter(({ names }) => names.length > 0);
    if (missing.length === 0) continue;

    const names = [...new Set(missing.flatMap((one) => one.names))];
    const since = Math.min(...missing.map(({ record }) => record.body.validFrom));
    const git =
      top === undefined ? undefined : await from.projects?.traceFiles(top, { names, since });
    const removals = [
      ...(await listNotedRemovals(from, project, since)),
      ...(git?.removals ?? []),
    ].filter(({ path }) => !isThere(path));
    for (const { item, record, names } of missing) {
      const gone = names.flatMap((path) => {
        const wasThere = top !== undefined && record.body.files?.includes(path);
        if (!wasThere && git?.present.some((one) => endsWithName(one, path))) return [];
        const own = removals.filter(
          ({ path: one, time = Infinity }) =>
            endsWithName(one, path) && time >= record.body.validFrom,
        );
        const renamedTo = own.find((one) => one.renamedTo)?.renamedTo;
        // A file that has only moved to another folder still has the name that the memory gives.
        if (renamedTo && endsWithName(renamedTo, path) && !wasThere) return [];
        return wasThere || own.length > 0 ? { path, ...(renamedTo && { renamedTo }) } : [];
      });
      if (gone.length > 0) item.goneFiles = gone;
    }
  }
}

const NOTES_READ = 200;

/** The files that agents have lately deleted or renamed, and have not written again. */
async function listNotedRemovals(
  { journal, reader, caller }: ReadContext,
  project: string,
  since: number,
) {
  const latest = {
    project,
    types: [WorkNoted.type],
    since,
    order: "newest",
    limit: NOTES_READ,
  } as const;
  const removals = new Map<string, FileRemoval>();
  for (const event of (await journal.query(reader, caller.grant, latest)).items.toReversed())
    for (const action of readNote(event)?.actions ?? []) {
      if (action.kind !== "file") continue;
      const { path, change, from } = action;
      if (change === "deleted") removals.set(path, { path, time: event.time });
      else removals.delete(path);
      if (from) removals.set(from, { path: from, renamedTo: path, time: event.time });
    }
  return [...removals.values()];
}
