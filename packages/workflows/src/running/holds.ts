import type { Hold } from "@keelson/checkpoint";
import { draft } from "@keelson/event-store";
import { HoldAwaited, toAwaitedIdentity, toEnvelope } from "@keelson/runs";
import type { Drive } from "./drive.js";
import type { Frame } from "./frame.js";
import { heedSignals } from "./heed-signals.js";

/** The hold once a person has answered it, or nothing if it expires first. */
export async function answerTo(
  drive: Drive,
  frame: Frame,
  key: string,
  hold: Hold,
): Promise<Hold | undefined> {
  const { deps, run, state, waits } = drive;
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
  // A cancellation withdraws it, which is no answer.
  if (answered?.status === "withdrawn") await heedSignals(drive, frame);
  return answered;
}
