import type { Revision, SharedRecord } from "./shared-record.js";

/** Joins copies of one record. The first copy's order and contents are kept, and what any has erased is erased. */
export function uniteCopies(first: SharedRecord, others: readonly SharedRecord[]): SharedRecord {
  const united = new Map<string, Revision>();
  for (const one of [first, ...others].flatMap(({ revisions }) => revisions)) {
    const known = united.get(one.id);
    const erased = known?.erased ?? one.erased;
    const content = erased ? undefined : (known?.content ?? one.content);
    // Only earlier revisions count as parents, so no file can make a circle.
    const after = known?.after ?? one.after.filter((id) => united.has(id));
    united.set(one.id, { id: one.id, after, erased, content });
  }
  const reach = first.reach ?? others.find((other) => other.reach)?.reach;
  return { ...first, reach, revisions: [...united.values()] };
}

/** The revisions that no other came after, by id. There are several if laptops changed a record at once. */
export function listTips(revisions: readonly Revision[]): Revision[] {
  const parents = new Set(revisions.flatMap(({ after }) => after));
  return revisions.filter(({ id }) => !parents.has(id)).sort((a, b) => (a.id < b.id ? -1 : 1));
}

/** The ids of these revisions, and of all that they came after. */
export function collectAncestry(revisions: readonly Revision[], ids: readonly string[]) {
  const found = new Set(ids);
  for (const { id, after } of revisions.toReversed())
    if (found.has(id)) for (const parent of after) found.add(parent);
  return found;
}

/** The revisions with a content that no other with a content came after, by id. */
export function listLatestContents(revisions: readonly Revision[]) {
  const filled = revisions.flatMap(({ content, ...one }) => (content ? { ...one, content } : []));
  const passed = collectAncestry(
    revisions,
    filled.flatMap(({ after }) => after),
  );
  return filled.filter(({ id }) => !passed.has(id)).sort((a, b) => (a.id < b.id ? -1 : 1));
}
