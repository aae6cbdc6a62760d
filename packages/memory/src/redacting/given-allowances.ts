import type { JournalEvent } from "@keelson/event-store";
import type { ReadContext } from "../deps.js";
import type { Attribution } from "./attribution.js";

interface AllowedValue {
  readonly tool: string;
  readonly value?: string;
}

interface OpenedHold {
  readonly held?: { tool?: string; arguments?: string; endUser?: string };
}

/** Finds the allowances for a value that was held in these runs, and in no other. An allowance repeats its value. */
export async function findHeldAllowances(
  { journal, reader }: ReadContext,
  runs: ReadonlySet<string>,
  allowances: readonly Attribution[],
): Promise<Attribution[]> {
  if (runs.size === 0 || allowances.length === 0) return [];
  const isOnlyInRuns = new Map<Attribution, boolean>();
  for await (const hold of journal.replay(reader, ["checkpoint.hold_opened"]))
    for (const allowance of allowances.filter((one) => wasHeldFor(hold, one)))
      isOnlyInRuns.set(allowance, runs.has(hold.stream) && (isOnlyInRuns.get(allowance) ?? true));
  return allowances.filter((allowance) => isOnlyInRuns.get(allowance));
}

function wasHeldFor(hold: JournalEvent, allowance: Attribution): boolean {
  const { held = {} } = (hold.payload ?? {}) as OpenedHold;
  const { tool, value } = allowance.content as AllowedValue;
  return (
    allowance.project === hold.project &&
    allowance.endUser === held.endUser &&
    allowance.recordedAt >= hold.recordedAt &&
    tool === held.tool &&
    value !== undefined &&
    held.arguments?.toLowerCase().includes(value.toLowerCase()) === true
  );
}
