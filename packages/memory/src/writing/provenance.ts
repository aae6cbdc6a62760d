import {
  coreFault,
  highestSensitivity,
  isPersonalProject,
  isPersonSpeaking,
  isTrustedOrigin,
  isWithinCeiling,
  type Origin,
  weakestOrigin,
} from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { loadHitRecords, search, toIds } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import type { StoredRecord } from "../model/records.js";
import { createNotFoundFault, isReadable, requireRecord } from "../model/visibility.js";
import { findRestatements } from "../text/restatements.js";
import { normaliseText } from "../text/sentences.js";
import type { Statement } from "./statement.js";
import type { RecordLabels } from "./write.js";

export type StatementProvenance = Pick<MemoryBody, "sources"> & Omit<RecordLabels, "project">;

/**
 * Finds a statement's sources, and derives its origin and sensitivity from them and from its
 * writer.
 */
export async function resolveProvenance(
  from: ReadContext,
  statement: Statement,
): Promise<StatementProvenance> {
  const { caller } = from;
  const cited = await loadCitedRecords(from, statement);
  const sensitivity = highestSensitivity(
    statement.sensitivity ?? "internal",
    ...cited.map(({ record }) => record.sensitivity),
  );
  const found = (await findStatingRecords(from, statement)).filter(
    (record) =>
      isWithinCeiling(sensitivity, record.sensitivity) && !statement.sources?.includes(record.id),
  );

  // Text that a model repeats from an outsider stays `external`, even if the model omits the source
  // or has said it before.
  const origins = found.map(({ origin }) => origin);
  const isOutsiders = origins.includes("external") && !origins.some(isTrustedOrigin);
  const inputs: Origin[] = isPersonSpeaking(caller)
    ? cited.map(({ record }) => (isTrustedOrigin(record.origin) ? record.origin : "reviewed"))
    : [...cited.map(({ record }) => record.origin), isOutsiders ? "external" : "user"];
  return {
    sources: [
      ...cited.map(({ record, quote }) => ({ id: record.id, quote })),
      ...found.map(({ id }) => ({ id })),
    ],
    origin: weakestOrigin(caller.speaksAs.user, statement.origin ?? "user", ...inputs),
    sensitivity,
  };
}

async function loadCitedRecords(from: ReadContext, { project, sources = [], quote }: Statement) {
  const cited: { record: StoredRecord; quote?: string }[] = [];
  for (const id of new Set(sources)) {
    const record = await requireRecord(from, id);
    const isNear = record.project === project || [project, record.project].some(isPersonalProject);
    if (!isNear || !isReadable(from.caller, record)) throw createNotFoundFault(id);
    const hasQuote = quote && normaliseText(record.body.text).includes(normaliseText(quote));
    cited.push({ record, quote: hasQuote ? quote : undefined });
  }
  if (quote && cited.every((source) => !source.quote)) {
    throw coreFault(
      "invalid_input",
      "quote must be words from one of the sources. Copy them exactly.",
    );
  }
  return cited;
}

/** The passages and messages that already say the same. */
async function findStatingRecords(
  from: ReadContext,
  { project, text, type }: Statement,
): Promise<StoredRecord[]> {
  if (type === "episode") return [];
  const facets = [[facet.kind("passage"), facet.kind("message")]];
  const { hits } = await search(from, { project, query: text, facets, limit: 5 });
  const records = await loadHitRecords(from, hits);
  const stating = hits.filter(({ id, start, end }) => {
    return findRestatements(text, records.get(id)?.body.text.slice(start, end) ?? "").length > 0;
  });
  return [...new Set(toIds(stating))].flatMap((id) => records.get(id) ?? []);
}
