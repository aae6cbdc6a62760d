import type { Reader } from "@keelson/database";
import { scan } from "@keelson/database/internal";
import type { Provenance } from "../artifact.js";
import { REDACTED } from "../kind.js";
import type { Tables } from "../storage/tables.js";

/** Every event that some version rests on. It reads all versions, and no body. */
export async function citedEvents(reader: Reader): Promise<Set<string>> {
  const citing = reader
    .tables<Tables>()
    .selectFrom("artifact_versions")
    .select(["seq", "links"])
    .where("status", "<>", REDACTED)
    .where("links", "like", '%"events":%');
  const cited = new Set<string>();
  for await (const { links } of scan(citing, ["seq"])) {
    for (const id of (JSON.parse(links).provenance as Provenance).events ?? []) cited.add(id);
  }
  return cited;
}
