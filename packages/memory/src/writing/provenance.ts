import { highestSensitivity, type Origin, weakestOrigin } from "@keelson/core-contracts";
import { coreFault, isPersonSpeaking, isTrusted, isWithin } from "@keelson/core-contracts/internal";
import type { Reading } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { idsOf, search } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import { loadRecords, type Stored } from "../model/records.js";
import { isReadable, notFound, requireRecord } from "../model/visibility.js";
import { restatementsOf } from "../text/restating.js";
import { normalised } from "../text/sentences.js";
import type { Statement } from "./statement.js";
import type { Labels } from "./write.js";

export type Provenance = Pick<MemoryBody, "sources"> & Omit<Labels, "project">;

/** What a statement rests on, and the labels that it takes from that and from its writer. */
export async function provenanceOf(from: Reading, statement: Statement): Promise<Provenance> {
  const { caller } = from;
  const cited = await citedBy(from, statement);
  const sensitivity = highestSensitivity(
    statement.sensitivity ?? "internal",
    ...cited.map(({ record }) => record.sensitivity),
  );
  const found = (await statedIn(from, statement)).filter(
    (record) =>
      isWithin(sensitivity, record.sensitivity) && !statement.sources?.includes(record.id),
  );

  // A model that repeats a stranger's text does not make it its own by leaving out the source, or by having said it before.
  const origins = found.map(({ origin }) => origin);
  const isOutsiders = origins.includes("external") && !origins.some(isTrusted);
  const inputs: Origin[] = isPersonSpeaking(caller)
    ? cited.map(({ record }) => (isTrusted(record.origin) ? record.origin : "reviewed"))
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

async function citedBy(from: Reading, { project, sources = [], quote }: Statement) {
  const cited: { record: Stored; quote?: string }[] = [];
  for (const id of new Set(sources)) {
    const record = await requireRecord(from, id);
    if (record.project !== project || !isReadable(from.caller, record)) throw notFound(id);
    const hasQuote = quote && normalised(record.body.text).includes(normalised(quote));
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
async function statedIn(from: Reading, { project, text, type }: Statement): Promise<Stored[]> {
  if (type === "episode") return [];
  const facets = [[facet.kind("passage"), facet.kind("message")]];
  const { hits } = await search(from, { project, query: text, facets, limit: 5 });
  const records = await loadRecords(from, idsOf(hits));
  const stating = hits.filter(({ id, start, end }) => {
    return restatementsOf(text, records.get(id)?.body.text.slice(start, end) ?? "").length > 0;
  });
  return [...new Set(idsOf(stating))].flatMap((id) => records.get(id) ?? []);
}
