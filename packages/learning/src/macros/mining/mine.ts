import {
  type ArtifactRef,
  type Caller,
  canonicalJson,
  highestSensitivity,
  messageOf,
  type Progress,
} from "@keelson/core-contracts";
import type { Transaction } from "@keelson/database";
import type { LearningDeps } from "../../deps.js";
import { presentOf } from "../demoting/changes.js";
import { reviewMacros } from "../demoting/review.js";
import type { Macro } from "../macro.js";
import { isLoop } from "../routine.js";
import { lockMacros, type MacroDraft, saveMacro, storedMacros } from "../stored.js";
import { tryOn } from "../validating/held-out.js";
import { draftOf, plainNameOf } from "./draft.js";
import { byTool, readExamples } from "./examples.js";
import { type Proposal, propose, withoutRepeats } from "./propose.js";
import { tidy } from "./tidy.js";

export interface Mining {
  readonly project: string;
  readonly limit?: number;
  readonly tidy?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

type Draft = Pick<MacroDraft, "body" | "sensitivity">;

/** Demotes what no longer holds, then stores a macro for each tool after which calls repeat. One that stands gives way only to a better one. */
export async function mineMacros(deps: LearningDeps, caller: Caller, mining: Mining) {
  const { project, signal, onProgress } = mining;
  const present = await presentOf(deps, "all");
  const demoted = await reviewMacros(deps, present, caller.entityId, mining);
  const stored = await storedMacros(deps, project);
  const pinned = pinnedAmong(stored, await deps.stages(project));
  const { examples, ...read } = await readExamples(deps, present.sources, mining);
  const model = mining.tidy ? deps.modelFor(caller) : undefined;
  const notes = mining.tidy && !model ? ["Nothing was tidied, as no model is configured."] : [];

  const drafts = new Map<string, Draft>();
  const refused: { after: string; step: string; reason: string }[] = [];
  const tools = [...byTool(examples)].sort(([a], [b]) => (a < b ? -1 : 1));
  const proposals: Proposal[] = [];
  for (const [done, [after, runs]] of tools.entries()) {
    signal?.throwIfAborted();
    onProgress?.({ task: "Mining what follows each tool", done, total: tools.length });
    const since = stored.find(({ body }) => body.after === after)?.body.outdatedUntil ?? -Infinity;
    proposals.push(
      await propose(
        after,
        runs.filter(({ time }) => time > since),
        present,
      ),
    );
  }
  const unlisted = tools.flatMap(([name]) =>
    present.policy.rulesFor(name).length > 0 ? [] : name,
  );
  if (unlisted.length > 0)
    notes.push(
      `No step calls ${unlisted.slice(0, 10).join(", ")}, which the policy does not list. See: keelson policy init --from journal`,
    );

  for (const whole of proposals) {
    const proposal = await withoutRepeats(whole, proposals, present);
    const { routine, heldOut } = proposal;
    const { after } = routine;
    const earlier = stored.find(({ body }) => body.after === after);
    refused.push(...proposal.refused.map((one) => ({ after, ...one })));
    if (routine.steps.length === 0 || pinned.has(earlier?.id)) continue;

    const standing = earlier?.body.demotion ? undefined : earlier;
    const gainOf = async (one: typeof routine) => (await tryOn(one, heldOut, present)).gain;
    const isKept =
      standing &&
      (canonicalJson(standing.body.steps) === canonicalJson(routine.steps) ||
        (await gainOf(standing.body)) >= (await gainOf(routine)));
    const { body, sensitivity } = isKept ? standing : await draftOf(proposal, present, earlier);
    const tidied =
      model &&
      !body.summary &&
      (await tidy(body, { model, sensitivity, heldOut, judging: present, signal }).catch(
        (error) => {
          signal?.throwIfAborted();
          return void notes.push(`${body.name} was not tidied. ${messageOf(error)}`);
        },
      ));
    if (tidied || !isKept) drafts.set(after, { body: tidied || body, sensitivity });
  }

  const saved = await deps.database.transaction((tx) =>
    saveAll(deps, tx, caller.entityId, project, drafts, pinned),
  );
  return { runs: examples.length, ...read, saved, demoted, refused, notes };
}

const nameOf = ({ id, version }: ArtifactRef) => `${id}@${version}`;

/** The ids of the macros that have to stay as they are, since they or their parents are on trial or in production. */
function pinnedAmong(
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

/** Children first, so that each parent names their new versions. A call that would close a circle sets nothing off. */
async function saveAll(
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
    // Whoever can read it reads its children too.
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
