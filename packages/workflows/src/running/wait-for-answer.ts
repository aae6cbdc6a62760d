import type { Hold } from "@keelson/checkpoint";
import { draft } from "@keelson/event-store";
import { HoldAwaited, toAwaitedIdentity, toEnvelope } from "@keelson/runs";
import { checkSignals } from "./check-signals.js";
import type { Frame } from "./frame.js";
import type { RunContext } from "./run-context.js";

/** Returns the hold once a person has answered it, or undefined if it expires first. */
export async function waitForAnswer(
  context: RunContext,
  frame: Frame,
  key: string,
  hold: Hold,
): Promise<Hold | undefined> {
  const { deps, run, state, waits } = context;
  if (hold.status === "withdrawn") await checkSignals(context, frame);
  if (hold.status !== "waiting") return hold;
  if (state.awaited.get(key) !== hold.id) {
    deps.atFaultPoint?.("hold.opened", key);
    const { causeId, labels } = frame.trail;
    const envelope = {
      ...toEnvelope(run),
      ...labels,
      causeId,
      identity: toAwaitedIdentity(hold.id),
    };
    const tool = "tool" in hold.held ? hold.held.tool : undefined;
    await deps.database.transaction(async (tx) => {
      await deps.journal.append(tx, [draft(HoldAwaited, { key, hold: hold.id }, envelope)]);
      await deps.onHeld?.(tx, { id: hold.id, tool, project: run.project, run: run.id });
    });
    state.awaited.set(key, hold.id);
  }
  const answered = await waits.wait(frame.stopped, hold.expiresAt, async () => {
    const now = await deps.checkpoint.holds.find(hold.id);
    return now?.status === "waiting" ? undefined : now;
  });
  // Cancelling the run withdraws the hold, which must not be taken for an answer.
  if (answered?.status === "withdrawn") await checkSignals(context, frame);
  return answered;
}
