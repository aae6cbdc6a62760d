import type { Waiting } from "@keelson/core-contracts";
import type { Reading } from "../deps.js";
import { readItems } from "../reading/read-hits.js";
import { clip } from "../text/sentences.js";
import { waitingIn } from "./review.js";

/** Memory's part of the inbox. */
export async function waitingMemories(
  from: Reading,
  project: string | undefined,
  limit: number,
): Promise<Waiting[]> {
  const items = await readItems(from, (await waitingIn(from, project)).slice(0, limit));
  return items.map(({ id, project, time, text }) => ({
    id,
    kind: "memory",
    project,
    time,
    summary: clip(text, 200),
  }));
}
