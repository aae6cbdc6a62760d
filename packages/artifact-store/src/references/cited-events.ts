import type { Reader } from "@keelson/database";
import { scan } from "@keelson/database";
import type { ArtifactProvenance } from "../artifact.js";
import { REDACTED } from "../kind.js";
import type { Tables } from "../storage/tables.js";

/**
 * Returns the ids of all events that the provenance of an unerased version names. It reads every
 * version, but no body.
 */
export async function findCitedEvents(reader: Reader): Promise<Set<string>> {
  const citing = reader
    .tables<Tables>()
    .selectFrom("artifact_versions")
    .select(["seq", "links"])
    .where("status", "<>", REDACTED)
    .where("links", "like", '%"events":%');
  const cited = new Set<string>();
  for await (const { links } of scan(citing, ["seq"])) {
    for (const id of (JSON.parse(links).provenance as ArtifactProvenance).events ?? [])
      cited.add(id);
  }
  return cited;
}
