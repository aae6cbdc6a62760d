import { toIso } from "@keelson/core-contracts/internal";
import type { Reading } from "../deps.js";
import { passagesOf } from "../indexing/passages.js";
import { loadHistory, type Stored } from "../model/records.js";
import { notFound } from "../model/visibility.js";
import { itemOf } from "../reading/item.js";
import { phraseFinder } from "./phrases.js";
import { type Selection, select } from "./selection.js";

/** The chosen records as lines to read or import. A memory comes with its sources and revisions. */
export async function* exportItems(from: Reading, selection: Selection): AsyncGenerator<object> {
  const chosen = await select(from, selection);
  const ids = new Set(chosen.map(({ id }) => id));
  const unknown = selection.ids?.find((id) => !ids.has(id));
  if (unknown) throw notFound(unknown);

  yield { keelson: "selection", ...selection };
  for (const record of chosen) yield await lineOf(from, record);

  const { person, ...rest } = selection;
  if (person === undefined) return;
  const find = phraseFinder([person]);
  for (const record of await select(from, rest)) {
    const { text } = record.body;
    if (ids.has(record.id) || find(text).length === 0) continue;
    if (record.kind !== "source") yield await lineOf(from, record);
    // The rest of a document is about other things, and other people.
    for (const span of record.kind === "source" ? passagesOf(text) : []) {
      if (find(text.slice(span.start, span.end)).length > 0) yield itemOf(record, from.now(), span);
    }
  }
}

async function lineOf(from: Reading, record: Stored) {
  const item = itemOf(record, from.now());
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
