import { coreFault, ProjectField } from "@keelson/core-contracts";
import type { RecallHit } from "@keelson/runs";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browse } from "../indexing/find.js";
import type { MemoryType } from "../model/labels.js";
import { Item } from "../reading/item.js";
import { readHits } from "../reading/read-hits.js";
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

/** Finds an end user's own memories that hold now, newest first. Trusted ones get the room first. */
export async function locateProfile(from: ReadContext, project: string, endUser: string) {
  const now = from.now();
  // A memory whose replacement starts at a later date still holds.
  const statuses = [facet.status("active"), facet.status("superseded")];
  const facets = [[facet.endUser(endUser)], TYPES.map(facet.type), statuses];
  const current = { project, begunBy: now, openAt: now, limit: 2 * MAX_ITEMS };
  const pages = [
    await browse(from, { ...current, facets: [...facets, [facet.trusted]] }),
    await browse(from, { ...current, facets, without: [facet.trusted] }),
  ];

  const located: LocatedItem[] = [];
  const seen = new Set<string>();
  let room = MAX_CHARACTERS;
  let hasMore = pages.some(({ cursor }) => cursor !== null);
  const hits = pages.flatMap(({ items }) => items);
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
