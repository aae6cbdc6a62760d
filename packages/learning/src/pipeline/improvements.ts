import { bodyOf } from "@keelson/artifact-store";
import { type Caller, FULL_GRANT, requireScope, toIso } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import { draft, type JournalEvent, payloadOf } from "@keelson/event-store";
import { SkillKind } from "@keelson/execution";
import { Item, loadMemories, MemoryWritten, readItemsById, SYSTEM_CALLER } from "@keelson/memory";
import { z } from "zod";
import type { LearningDeps } from "../deps.js";
import { ImprovementProposed, isJournaled } from "./events.js";

/**
 * Proposes one improvement for each memory learned from runs, once the memory has committed and is
 * not waiting for review.
 */
export async function proposeImprovements(
  deps: LearningDeps,
  tx: Transaction,
  events: readonly JournalEvent[],
) {
  const letIn = events.filter((event) => {
    const { action, status } = payloadOf(MemoryWritten, event) ?? {};
    return (
      status === "active" &&
      (action === "accept" || (action === "create" && event.actor === SYSTEM_CALLER.entityId))
    );
  });
  if (letIn.length === 0) return;

  for (const memory of await loadMemories(
    deps.memory.joinTransaction(SYSTEM_CALLER, tx),
    letIn.map(({ stream }) => stream),
  )) {
    const { id, project, origin, sensitivity, status, body } = memory;
    const identity = `improvement from ${id}`;
    if (
      status !== "active" ||
      !body.witnesses[0]?.run ||
      (await isJournaled(deps, tx, project, identity))
    )
      continue;
    const skills = [
      ...new Set(body.witnesses.flatMap((one) => one.skills ?? []).map((skill) => skill.id)),
    ];
    const cause = letIn.find(({ stream }) => stream === id);
    const envelope = {
      project,
      origin,
      sensitivity,
      stream: id,
      actor: SYSTEM_CALLER.entityId,
      artifacts: [memory],
    };
    await deps.journal.append(tx, [
      draft(ImprovementProposed, { skills }, { ...envelope, identity, causeId: cause?.id }),
    ]);
  }
}

export const Improvement = z.object({
  time: z.iso.datetime(),
  suggestion: z.string(),
  skills: z.array(z.string()).describe("Those that its runs had loaded."),
  memory: Item,
});

/**
 * Lists the improvements that verified runs suggest, newest first. An improvement is left out once
 * its memory is not active.
 */
export async function listImprovements(
  { journal, database, artifacts, memory }: LearningDeps,
  caller: Caller,
  { project, ...page }: { project: string; limit: number; cursor?: string },
) {
  requireScope(caller, project);
  const query = { project, types: [ImprovementProposed.type], order: "newest", ...page } as const;
  const { items: events, cursor } = await journal.query(database, caller.grant, query);
  const items = await readItemsById(
    memory.readAs(caller),
    events.map(({ stream }) => stream),
  );

  const improvements: z.infer<typeof Improvement>[] = [];
  for (const event of events) {
    const item = items.find(({ id }) => id === event.stream);
    if (item?.status !== "active") continue;
    const skills: string[] = [];
    for (const id of payloadOf(ImprovementProposed, event)?.skills ?? [])
      skills.push(
        ...[bodyOf(SkillKind, await artifacts.get(database, FULL_GRANT, id))?.name ?? []].flat(),
      );
    improvements.push({
      time: toIso(event.time),
      suggestion: buildSuggestion(item, skills),
      skills,
      memory: item,
    });
  }
  return { improvements, cursor };
}

function buildSuggestion({ type }: Item, skills: readonly string[]): string {
  const skill = skills.length > 0 && `the skill ${skills.join(" or ")}`;
  if (type === "lesson")
    return `Change ${skill || "the instructions or the tools"}, so that this stops failing.`;
  return skill
    ? `Write this way of working into ${skill}, if it is not there.`
    : "Make a skill or a macro of this.";
}
