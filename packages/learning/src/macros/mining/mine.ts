import {
  type Caller,
  getErrorMessage,
  type Progress,
  toCanonicalJson,
} from "@keelson/core-contracts";
import type { LearningDeps } from "../../deps.js";
import { readEnvironment } from "../demoting/changes.js";
import { reviewMacros } from "../demoting/review.js";
import { readMacroStages } from "../stages.js";
import { readStoredMacros } from "../stored.js";
import { scoreRoutine } from "../validating/score-routine.js";
import { draftMacro } from "./draft.js";
import { groupExamples, readExamples } from "./examples.js";
import { proposeRoutines } from "./propose.js";
import { findPinnedMacros, type MinedMacro, saveDrafts } from "./save-drafts.js";
import { tidyMacro } from "./tidy.js";

export interface MineOptions {
  readonly project: string;
  readonly limit?: number;
  readonly tidy?: boolean;
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/**
 * Demotes outdated macros, then stores a macro for each tool after which calls repeat. A valid
 * macro is replaced only by a better one.
 */
export async function mineMacros(deps: LearningDeps, caller: Caller, mining: MineOptions) {
  const { project, signal } = mining;
  const environment = await readEnvironment(deps, "all");
  const demoted = await reviewMacros(deps, environment, caller.entityId, mining);
  const stored = await readStoredMacros(deps, project);
  const pinned = findPinnedMacros(stored, await readMacroStages(deps, project));
  const { examples, ...read } = await readExamples(deps, environment.sources, mining);
  const model = mining.tidy ? deps.getModel(caller, project) : undefined;
  const notes = mining.tidy && !model ? ["Nothing was tidied, as no model is configured."] : [];

  const drafts = new Map<string, MinedMacro>();
  const refused: { after: string; step: string; reason: string }[] = [];
  const tools = groupExamples(examples).map(([after, runs]) => {
    const since = stored.find(({ body }) => body.after === after)?.body.outdatedUntil ?? -Infinity;
    return [after, runs.filter(({ time }) => time > since)] as const;
  });
  const proposals = await proposeRoutines(tools, environment, mining);
  const unlisted = tools.flatMap(([name]) =>
    environment.policy.rulesFor(name).length > 0 ? [] : name,
  );
  if (unlisted.length > 0)
    notes.push(
      `No step calls ${unlisted.slice(0, 10).join(", ")}, which the policy does not list. See: keelson policy init --from journal`,
    );

  for (const proposal of proposals) {
    const { routine, heldOut } = proposal;
    const { after } = routine;
    const earlier = stored.find(({ body }) => body.after === after);
    refused.push(...proposal.refused.map((one) => ({ after, ...one })));
    if (routine.steps.length === 0 || pinned.has(earlier?.id)) continue;

    const valid = earlier?.body.demotion ? undefined : earlier;
    const computeGain = async (one: typeof routine) =>
      (await scoreRoutine(one, heldOut, environment)).gain;
    const isKept =
      valid &&
      (toCanonicalJson(valid.body.steps) === toCanonicalJson(routine.steps) ||
        (await computeGain(valid.body)) >= (await computeGain(routine)));
    const { body, sensitivity } = isKept ? valid : await draftMacro(proposal, environment, earlier);
    const tidied =
      model &&
      !body.summary &&
      (await tidyMacro(body, {
        model,
        sensitivity,
        heldOut,
        replayContext: environment,
        signal,
      }).catch((error) => {
        signal?.throwIfAborted();
        return void notes.push(`${body.name} was not tidied. ${getErrorMessage(error)}`);
      }));
    if (tidied || !isKept) drafts.set(after, { body: tidied || body, sensitivity });
  }

  const saved = await deps.database.transaction((tx) =>
    saveDrafts(deps, tx, caller.entityId, project, drafts, pinned),
  );
  return { runs: examples.length, ...read, saved, demoted, refused, notes };
}
