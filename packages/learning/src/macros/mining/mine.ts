import {
  type Caller,
  canonicalJson,
  messageOf,
  type Progress,
} from "@keelson/core-contracts/internal";
import type { LearningDeps } from "../../deps.js";
import { presentOf } from "../demoting/changes.js";
import { reviewMacros } from "../demoting/review.js";
import { storedMacros } from "../stored.js";
import { tryOn } from "../validating/held-out.js";
import { draftOf } from "./draft.js";
import { byTool, readExamples } from "./examples.js";
import { proposeAll } from "./propose.js";
import { type Draft, pinnedAmong, saveDrafts } from "./save-drafts.js";
import { tidy } from "./tidy.js";

export interface Mining {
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
export async function mineMacros(deps: LearningDeps, caller: Caller, mining: Mining) {
  const { project, signal } = mining;
  const present = await presentOf(deps, "all");
  const demoted = await reviewMacros(deps, present, caller.entityId, mining);
  const stored = await storedMacros(deps, project);
  const pinned = pinnedAmong(stored, await deps.stages(project));
  const { examples, ...read } = await readExamples(deps, present.sources, mining);
  const model = mining.tidy ? deps.modelFor(caller) : undefined;
  const notes = mining.tidy && !model ? ["Nothing was tidied, as no model is configured."] : [];

  const drafts = new Map<string, Draft>();
  const refused: { after: string; step: string; reason: string }[] = [];
  const tools = byTool(examples).map(([after, runs]) => {
    const since = stored.find(({ body }) => body.after === after)?.body.outdatedUntil ?? -Infinity;
    return [after, runs.filter(({ time }) => time > since)] as const;
  });
  const proposals = await proposeAll(tools, present, mining);
  const unlisted = tools.flatMap(([name]) =>
    present.policy.rulesFor(name).length > 0 ? [] : name,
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
    saveDrafts(deps, tx, caller.entityId, project, drafts, pinned),
  );
  return { runs: examples.length, ...read, saved, demoted, refused, notes };
}
