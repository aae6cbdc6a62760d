import { toIso } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { splitPassages } from "../indexing/passages.js";
import { loadHistory, type StoredRecord } from "../model/records.js";
import { createNotFoundFault } from "../model/visibility.js";
import { toItem } from "../reading/item.js";
import { createPhraseFinder } from "./phrases.js";
import { type RecordSelection, selectRecords } from "./selection.js";

/**
 * Yields the selected records as objects that import can read again. A memory comes with its
 * sources and revisions.
 */
export async function* exportItems(
  from: ReadContext,
  selection: RecordSelection,
): AsyncGenerator<object> {
  const chosen = await selectRecords(from, selection);
  const ids = new Set(chosen.map(({ id }) => id));
  const unknown = selection.ids?.find((id) => !ids.has(id));
  if (unknown) throw createNotFoundFault(unknown);

  yield { keelson: "selection", ...selection };
  for (const record of chosen) yield await toExportLine(from, record);

  const { person, ...rest } = selection;
  if (person === undefined) return;
  const find = createPhraseFinder([person]);
  for (const record of await selectRecords(from, rest)) {
    const { text } = record.body;
    if (ids.has(record.id) || find(text).length === 0) continue;
    if (record.kind !== "source") yield await toExportLine(from, record);
    // The rest of a document is about other things, and other people.
    for (const span of record.kind === "source" ? splitPassages(text) : []) {
      if (find(text.slice(span.start, span.end)).length > 0) yield toItem(record, from.now(), span);
    }
  }
}

async function toExportLine(from: ReadContext, record: StoredRecord) {
  const item = toItem(record, from.now());
  if (record.kind !== "memory") return item;
  const history = (await loadHistory(from, record)).map(({ createdAt, status, body }) => {
    return {
      revision: body.revision,
      time: toIso(createdAt),
      ...body.change,
      status,
      text: body.text,
    };
  });
  return { ...item, sources: record.body.sources, history };
}
