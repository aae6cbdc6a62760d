import { Name } from "@keelson/core-contracts";
import { z } from "zod";
import { facet } from "../indexing/facets.js";
import { MemoryType, Metadata } from "../model/labels.js";
import { Item } from "./item.js";

/** What both a search and a list can be narrowed by. */
export const Filters = z.strictObject({
  kind: Item.shape.kind.optional().describe("Only this kind."),
  type: MemoryType.optional().describe("Only memories of this type."),
  person: Name.optional().describe("Only what this person said, or is filed under."),
  conversation: Name.optional().describe("Only what is from this conversation."),
  metadata: Metadata.optional().describe("Only what has these values."),
});
export type Filters = z.output<typeof Filters>;

/** The facets that an entry must have, each in a list of its own. */
export function facetsFor({ kind, type, person, conversation, metadata }: Filters): string[][] {
  const all = [
    kind && facet.kind(kind),
    type && facet.type(type),
    person && facet.person(person),
    conversation && facet.conversation(conversation),
    ...facet.metadata(metadata),
  ];
  return all.flatMap((one) => (one ? [[one]] : []));
}
