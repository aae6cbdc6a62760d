import type { ReadContext } from "../deps.js";
import { loadMemories } from "../model/records.js";

/** Adds the ids that these memories had, or have got, in other scopes. To the user each is one memory. */
export async function addMovedIds(from: ReadContext, ids: readonly string[]): Promise<string[]> {
  const all = new Set(ids);
  for (let last = [...ids]; last.length > 0; ) {
    const memories = await loadMemories(
      from,
      last.filter((id) => id.startsWith("mem_")),
    );
    last = memories
      .flatMap(({ body }) => [body.movedFrom ?? [], body.movedTo ?? []].flat())
      .filter((id) => !all.has(id) && all.add(id));
  }
  return [...all];
}
