import { type ArtifactRef, highestSensitivity } from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { LearningDeps } from "../../deps.js";
import type { Macro } from "../macro.js";
import { isLoop } from "../routine.js";
import type { MacroStages } from "../stages.js";
import { lockMacros, type MacroDraft, readStoredMacros, saveMacro } from "../stored.js";
import { buildDefaultName } from "./draft.js";

export type MinedMacro = Pick<MacroDraft, "body" | "sensitivity">;

const toVersionKey = ({ id, version }: ArtifactRef) => `${id}@${version}`;

/** Finds the ids of macros that must not change, because they or their parents are on trial or in production. */
export function findPinnedMacros(stored: readonly Macro[], stages: MacroStages) {
  const valid = stored.filter(({ body }) => !body.demotion);
  const pinned = new Set<string | undefined>(
    valid.filter((one) => stages.get(toVersionKey(one))?.isInUse).map(({ id }) => id),
  );
  for (const id of pinned)
    for (const child of valid.find((one) => one.id === id)?.uses ?? []) pinned.add(child.id);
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
  drafts: ReadonlyMap<string, MinedMacro>,
  pinned: ReadonlySet<string | undefined>,
): Promise<Macro[]> {
  await lockMacros(tx, project);
  const stored = await readStoredMacros(deps, project, tx);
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
    const isSame =
      draft === earlier && `${uses.map(toVersionKey)}` === `${earlier.uses.map(toVersionKey)}`;
    const isTaken = (names.get(body.name) ?? after) !== after || body.name.startsWith("after-");
    const name = isTaken ? buildDefaultName(after) : body.name;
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
