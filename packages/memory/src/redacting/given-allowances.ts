import { FULL_GRANT } from "@keelson/core-contracts";
import type { JournalEvent } from "@keelson/event-store";
import { queryAllEvents } from "@keelson/runs";
import type { ReadContext } from "../deps.js";
import { ALLOWANCE_GIVEN, type Attribution, type Attributor, isRun } from "./attribution.js";

const HOLD_OPENED = "checkpoint.hold_opened";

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
  { attributeEvent }: Attributor,
  ids: readonly string[],
): Promise<Attribution[]> {
  const runs = new Set(ids.filter(isRun));
  const read = (type: string, place: { stream: string } | { project: string }) =>
    queryAllEvents(journal, reader, FULL_GRANT, { ...place, types: [type], limit: 100 });

  const projects = new Set<string>();
  for (const stream of runs)
    for await (const hold of read(HOLD_OPENED, { stream })) projects.add(hold.project);
  const allowances: Attribution[] = [];
  for (const project of projects)
    for await (const event of read(ALLOWANCE_GIVEN, { project }))
      if (event.payload !== undefined) allowances.push(attributeEvent(event));

  const isOnlyInRuns = new Map<Attribution, boolean>();
  for (const project of new Set(allowances.map(({ project }) => project)))
    for await (const hold of read(HOLD_OPENED, { project }))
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
