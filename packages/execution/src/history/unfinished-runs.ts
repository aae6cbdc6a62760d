import { checkpointEvents, HoldOpened } from "@keelson/checkpoint/internal";
import { FULL_GRANT } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import { type Journal, payloadOf } from "@keelson/event-store";
import {
  executionEvents,
  InstallationChanged,
  RunCancelled,
  RunFinished,
  RunPaused,
  RunResumed,
  RunStarted,
} from "../events.js";

const LASTING = [RunStarted, RunFinished, RunPaused, RunResumed, RunCancelled, InstallationChanged];

/** What a run holds, but for its start, by which redaction finds it, its end, signals, and allowances, which outlast it. */
export const expiringTypes = [...executionEvents, ...checkpointEvents]
  .map(({ type }) => type)
  .filter((type) => !LASTING.some((one) => one.type === type) && !type.includes("allowance"));

/** No hold waits for longer. */
const HOLD_MS = 7 * 24 * 3_600_000;

/** A client's own run has no end, so it counts as over once it has been still since a time, and no hold can be waiting. */
export async function unfinishedRuns(
  journal: Journal,
  reader: Reader,
  streams: readonly string[],
  { since, now }: { since: number; now: number },
) {
  const open = new Set<string>();
  for (const stream of streams.filter((one) => one.startsWith("run_"))) {
    let [hasEnded, isMediated, isActive, mayHold] = [false, false, false, false];
    for await (const event of journal.readStream(reader, FULL_GRANT, stream)) {
      const { type, time } = event;
      hasEnded ||= type === RunFinished.type;
      // A start that was redacted no longer says.
      isMediated ||=
        type === RunStarted.type &&
        (!event.payload || Boolean(payloadOf(RunStarted, event)?.entrance));
      isActive ||= time >= since;
      mayHold ||= type === HoldOpened.type && time > now - HOLD_MS;
    }
    if (mayHold || !(hasEnded || (isMediated && !isActive))) open.add(stream);
  }
  return open;
}
