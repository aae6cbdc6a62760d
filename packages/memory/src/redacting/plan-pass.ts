import type { StoredMemory } from "../model/records.js";
import type { Attribution } from "./attribution.js";
import type { Choice } from "./choose.js";
import type { CopiedPhrases } from "./copy-rules.js";
import type { Covered, MaskPlan, MaskPlanner, MaskRequest } from "./plan-masks.js";

/** The changes that one reading of the store, or of what is new in it, calls for. */
export interface Pass {
  readonly plan: MaskPlan;
  /** The records and streams to erase. */
  readonly erased: readonly string[];
  /** Events that cannot be read. They go together, since a damaged segment cannot be rewritten. */
  readonly damaged: readonly string[];
  readonly isEmpty: boolean;
}

interface PassOptions {
  /** What has just been chosen. */
  readonly ids: readonly string[];
  readonly after?: readonly number[];
  onErased?(item: Attribution): void;
}

export const toCovered = (
  { records, others }: Choice,
  derived: readonly StoredMemory[],
  copied: readonly CopiedPhrases[],
): Covered => ({
  ids: [...derived, ...records, ...others].map(({ id }) => id),
  endUsers: [
    ...new Set(
      [
        ...records.map(({ body }) => body),
        ...others.filter(({ kind }) => kind === "message"),
      ].flatMap(({ endUser }) => endUser ?? []),
    ),
  ],
  copied,
});

/** Throws if a payload that would stay cannot be read, in a project where words are being looked for. */
export async function planPass(
  planner: MaskPlanner,
  { project, text }: MaskRequest,
  { ids, after, onErased }: PassOptions,
): Promise<Pass> {
  const erased = new Set(text === undefined ? ids : []);
  const damaged: string[] = [];
  const faults = new Map<string, unknown>();
  const plan = await planner.plan({
    after,
    onErased(item) {
      erased.add(planner.findErasedId(item) ?? item.id);
      onErased?.(item);
    },
    onDamaged(key, fault) {
      if (planner.findErasedId(key)) damaged.push(key.id);
      else faults.set(key.project, fault);
    },
  });

  const changing = [...plan.masked.values()].filter(({ changes }) => changes);
  const searched = new Set([project, ...changing.map(({ item }) => item.project)]);
  for (const [place, fault] of faults)
    if (searched.has(place) || (project === undefined && text !== undefined)) throw fault;
  const isEmpty = erased.size + damaged.length + changing.length === 0;
  return { plan, erased: [...erased], damaged, isEmpty };
}
