import type { Page } from "@keelson/core-contracts";
import { buildLocalInstantSchema, ProjectField, requirePermission } from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import { isRecallable, MemoryStatus } from "../model/lifecycle.js";
import { ItemFilters, toFilterFacets } from "./filters.js";
import type { Item } from "./item.js";
import { readItems } from "./read-hits.js";

/** The filters and the page that `listItems` takes. */
export const ListRequest = z.strictObject({
  project: ProjectField,
  ...ItemFilters.shape,
  kind: ItemFilters.shape.kind
    .unwrap()
    .default("memory")
    .describe("A source is listed by its first passage."),
  status: MemoryStatus.exclude(["redacted"])
    .default("active")
    .describe("Only what has this status."),
  knowledge: z.boolean().optional().describe("Only memories that independent sources bear out."),
  since: buildLocalInstantSchema("start")
    .optional()
    .describe("Only what is from this ISO date on."),
  limit: z.int().min(1).max(1000).default(20).describe("The most items to return."),
  cursor: z.string().optional().describe("Where the last page ended."),
});
export type ListRequest = z.output<typeof ListRequest>;

/**
 * Lists a page of items, newest first. For an end user it lists only their own items, and not the
 * shared ones.
 */
export async function listItems(
  from: ReadContext,
  listing: ListRequest,
  siblings?: readonly string[],
): Promise<Page<Item>> {
  const { project, kind, status, since, limit, cursor } = listing;
  if (!isRecallable(status)) requirePermission(from.caller, "memory:review");
  const endUser = from.caller.onBehalfOf?.endUser;
  const isTimed = kind === "memory" && (status === "active" || status === "stale");

  const facets = await toFilterFacets(from, listing);
  if (listing.knowledge) facets.push([facet.knowledge]);
  if (endUser !== undefined) facets.push([facet.endUser(endUser)]);
  if (kind !== "message" || status !== "active")
    facets.push([facet.status(isTimed ? "active" : status)]);
  const holding = isTimed && { [status === "active" ? "openAt" : "endedBy"]: from.now() };

  const page = await browse(from, { project, siblings, facets, ...holding, since, limit, cursor });
  const items = await readItems(from, page.items, { forgotten: status === "forgotten" });
  return { items, cursor: page.cursor };
}
