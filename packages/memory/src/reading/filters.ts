import { Name } from "@keelson/core-contracts";
import { Metadata } from "@keelson/runs";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { MemoryType } from "../model/labels.js";
import { resolvePersonFacets } from "../people/links.js";
import { Item } from "./item.js";

/** What both a search and a list can be narrowed by. */
export const ItemFilters = z.strictObject({
  kind: Item.shape.kind.exclude(["work"]).optional().describe("Only this kind."),
  type: MemoryType.optional().describe("Only memories of this type."),
  person: Name.optional().describe("Only what is by or about this person."),
  conversation: Name.optional().describe("Only what is from this conversation."),
  metadata: Metadata.optional().describe("Only what has these values."),
});
export type ItemFilters = z.output<typeof ItemFilters>;

/** An entry must have a facet from each list. */
export async function toFilterFacets(from: ReadContext, filters: ItemFilters): Promise<string[][]> {
  const { kind, type, person, conversation, metadata } = filters;
  const all = [
    kind && facet.kind(kind),
    type && facet.type(type),
    conversation && facet.conversation(conversation),
    ...facet.metadata(metadata),
  ];
  const about = person ? [await resolvePersonFacets(from, person)] : [];
  return [...all.flatMap((one) => (one ? [[one]] : [])), ...about];
}
