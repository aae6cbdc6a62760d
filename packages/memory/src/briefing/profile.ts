import { coreFault, ProjectField } from "@keelson/core-contracts";
import type { Hit } from "@keelson/retrieval";
import type { RecallHit } from "@keelson/runs";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse, loadHitRecords } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import { Item } from "../reading/item.js";
import { readHits } from "../reading/read-hits.js";
import { KINDS } from "../statements/attribute-kinds.js";
import { readAttribute } from "../statements/attributes.js";
import { normaliseText } from "../text/sentences.js";
import { formatChatMemory } from "./format-chat-memory.js";

export const ProfileRequest = z.strictObject({ project: ProjectField });

/** What holds now about one end user. */
export const Profile = z.object({
  text: z.string().describe("The items, quoted and dated for a prompt. Empty if there are none."),
  items: z.array(Item).describe("Newest first."),
  hasMore: z.boolean().describe("Some memories did not fit. Recall and list find them."),
});
export type Profile = z.infer<typeof Profile>;

/** An item, and where its text is stored. */
export interface LocatedItem {
  readonly hit: RecallHit;
  readonly item: Item;
}

/** The types that describe a person, and not something that happened or a way to work. */
const TYPES: readonly MemoryType[] = ["fact", "preference", "schedule", "decision", "open_loop"];
const MAX_ITEMS = 15;
/** How many of the newest are looked through, of the trusted memories and again of the others. */
const MAX_CONSIDERED = 100;
const MAX_DETAIL = 200;
const MAX_CHARACTERS = 1500;

/** Gives the profile of the end user for whom the caller acts. */
export async function buildProfile(from: ReadContext, project: string): Promise<Profile> {
  const endUser = from.caller.onBehalfOf?.endUser;
  if (endUser === undefined)
    throw coreFault(
      "end_user_missing",
      "A profile is one end user's. Name them with --end-user, x-keelson-end-user or endUser.",
    );
  const { located, hasMore } = await locateProfile(from, project, endUser);
  const items = located.map(({ item }) => item);
  return { text: formatChatMemory(items, from.now()), items, hasMore };
}

/**
 * Finds an end user's own memories that hold now, newest first. The room goes first to details
 * such as their name and address, and then to trusted memories.
 */
export async function locateProfile(from: ReadContext, project: string, endUser: string) {
  const now = from.now();
  // A memory whose replacement starts at a later date still holds.
  const statuses = [facet.status("active"), facet.status("superseded")];
  const facets = [[facet.endUser(endUser)], TYPES.map(facet.type), statuses];
  const current = { project, begunBy: now, openAt: now, limit: MAX_CONSIDERED };
  const pages = [
    await browse(from, { ...current, facets: [...facets, [facet.trusted]] }),
    await browse(from, { ...current, facets, without: [facet.trusted] }),
  ];

  const located: LocatedItem[] = [];
  const seen = new Set<string>();
  let room = MAX_CHARACTERS;
  const all = await putDetailsFirst(
    from,
    pages.flatMap(({ items }) => items),
  );
  const hits = all.slice(0, 2 * MAX_ITEMS);
  let hasMore = hits.length < all.length;
  for (const one of await readLocated(from, hits)) {
    const { text, rationale = "" } = one.item;
    if (seen.has(normaliseText(text))) continue;
    seen.add(normaliseText(text));
    const length = text.length + rationale.length;
    const fits = located.length < MAX_ITEMS && length <= room;
    hasMore ||= !fits;
    if (!fits) continue;
    room -= length;
    located.push(one);
  }
  return { located: sortNewestFirst(located), hasMore };
}

async function putDetailsFirst(from: ReadContext, hits: readonly Hit[]): Promise<Hit[]> {
  const records = await loadHitRecords(from, hits);
  const details = hits.filter(({ id }) => {
    const text = records.get(id)?.body.text ?? "";
    const attribute = text.length <= MAX_DETAIL ? readAttribute(text) : undefined;
    return attribute?.owner === "" && attribute.name in KINDS;
  });
  return [...new Set([...details, ...hits])];
}

/** Reads the hits that the caller may still read, and keeps each beside its item. */
export async function readLocated(
  from: ReadContext,
  hits: readonly RecallHit[],
  query?: string,
): Promise<LocatedItem[]> {
  // A hit's score comes back with its item, so it can say which hit that was.
  const numbered = hits.map((hit, score) => ({ ...hit, score }));
  return (await readHits(from, numbered, { query })).flatMap(({ score, ...item }) => {
    const hit = hits[score];
    return hit ? { hit, item } : [];
  });
}

export const sortNewestFirst = (located: readonly LocatedItem[]) =>
  located.toSorted((a, b) => b.hit.time - a.hit.time);
