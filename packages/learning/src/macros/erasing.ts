import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { LearningDeps } from "../deps.js";
import { type Macro, MacroKind } from "./macro.js";
import { MIN_SUPPORT } from "./mining/choose-steps.js";

/**
 * Lists the ids of the macros to erase along with these runs: those that hold text from runs, and
 * would have too few examples left.
 */
export async function findMacrosToErase(
  { artifacts, journal }: Pick<LearningDeps, "artifacts" | "journal">,
  reader: Reader,
  runs: readonly string[],
): Promise<string[]> {
  const [going, found] = [new Set(runs), new Set<string>()];
  for await (const artifact of going.size > 0
    ? artifacts.list(reader, FULL_GRANT, { kind: MacroKind.kind })
    : []) {
    const { id, body } = artifact as Partial<Macro> & { id: string };
    if (!body?.examples.some((run) => going.has(run))) continue;
    const isFixed = body.steps.some((step) =>
      Object.values(step.with).some(({ from }) => from === "constant"),
    );
    if (!isFixed && body.hints.length + body.plan.length === 0) continue;

    let left = 0;
    for (const stream of body.examples.filter((run) => !going.has(run)))
      if ((await journal.query(reader, FULL_GRANT, { stream, limit: 1 })).items[0]?.payload)
        left += 1;
    if (left < MIN_SUPPORT) found.add(id);
  }
  return [...found];
}
