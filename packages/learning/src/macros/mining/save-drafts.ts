import { type ArtifactRef, highestSensitivity } from "@keelson/core-contracts/internal";
import type { Transaction } from "@keelson/database";
import type { LearningDeps } from "../../deps.js";
import type { Macro } from "../macro.js";
import { isLoop } from "../routine.js";
import { lockMacros, type MacroDraft, saveMacro, storedMacros } from "../stored.js";
import { plainNameOf } from "./draft.js";

export type Draft = Pick<MacroDraft, "body" | "sensitivity">;

const nameOf = ({ id, version }: ArtifactRef) => `${id}@${version}`;

/**
 * Finds the ids of macros that must not change, because they or their parents are on trial or in
 * production.
 */
export function pinnedAmong(
  stored: readonly Macro[],
  stages: Awaited<ReturnType<LearningDeps["stages"]>>,
) {
  const standing = stored.filter(({ body }) => !body.demotion);
  const pinned = new Set<string | undefined>(
    standing.filter((one) => stages.get(nameOf(one))?.isInUse).map(({ id }) => id),
  );
  for (const id of pinned)
    for (const child of standing.find((one) => one.id === id)?.uses ?? []) pinned.add(child.id);
  return pinned;
}

/**
 * Saves children before parents, so that each parent names their new versions. A call that would
 * close a cycle triggers no child.
 */
export async function saveDrafts(
  deps: LearningDeps,
  tx: Transaction,
  actor: string,
  project: string,
  drafts: ReadonlyMap<string, Draft>,
  pinned: ReadonlySet<string | undefined>,
): Promise<Macro[]> {
  await lockMacros(tx, project);
  const stored = await storedMacros(deps, project, tx);
  const names = new Map(stored.map(({ body }) => [body.name, body.after]));
  const settled = new Map<string, Macro | undefined>();
  const saved: Macro[] = [];

  async function settle(after: string): Promise<Macro | undefined> {
    if (settled.has(after)) return settled.get(after);
    settled.set(after, undefined);
    const earlier = stored.find(({ body }) => body.after === after);
    if (pinned.has(earlier?.id)) return settled.set(after, earlier).get(after);
    const draft = drafts.get(after) ?? earlier;
    if (!draft || draft.body.demotion) return undefined;

    const { body } = draft;
    const uses: Macro[] = [];
    for (const step of body.steps) {
      const isFollowed = !isLoop(after, step) && body.contracts[step.tool]?.effect === "read";
      const child = isFollowed && (await settle(step.tool));
      if (child && !uses.includes(child)) uses.push(child);
    }
    const isSame = draft === earlier && `${uses.map(nameOf)}` === `${earlier.uses.map(nameOf)}`;
    const isTaken = (names.get(body.name) ?? after) !== after || body.name.startsWith("after-");
    const name = isTaken ? plainNameOf(after) : body.name;
    names.set(name, after);
    // Whoever can read a macro can read its children too.
    const sensitivity = highestSensitivity(
      draft.sensitivity,
      ...uses.map((one) => one.sensitivity),
    );
    const macro = isSame
      ? earlier
      : await saveMacro(deps, tx, actor, {
          id: earlier?.id,
          project,
          body: { ...body, name },
          sensitivity,
          uses,
        });
    if (!isSame) saved.push(macro);
    settled.set(after, macro);
    return macro;
  }

  for (const after of [
    ...new Set([...drafts.keys(), ...stored.map(({ body }) => body.after)]),
  ].sort())
    await settle(after);
  return saved;
}
