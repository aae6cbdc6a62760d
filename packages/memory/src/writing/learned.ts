import { isTrustedOrigin } from "@keelson/core-contracts";
import { extractContentTerms } from "@keelson/retrieval";
import type { Metadata } from "@keelson/runs";
import type { ReadContext, WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories, search, toIds } from "../indexing/find.js";
import { loadMemories, type StoredMemory } from "../model/records.js";
import { areRivals } from "../statements/compare-statements.js";
import { findRestatements } from "../text/restatements.js";
import { type RememberOptions, remember } from "./remember.js";
import { revise } from "./revise.js";
import type { Statement } from "./statement.js";

/**
 * Like `remember`, for a statement that Keelson has inferred. It corroborates a memory that says
 * the same in other words.
 */
export async function rememberLearned(
  to: WriteContext,
  statement: Statement,
  options: RememberOptions,
) {
  const { project, text } = statement;
  const origin = to.caller.speaksAs.user;
  const facets = [[facet.kind("memory")], [facet.status("active")]];
  const { hits } = await search(to, { project, query: text, facets, openAt: to.now(), limit: 5 });
  const alike = (await loadMemories(to, toIds(hits))).find(
    (other) =>
      // Trusted and untrusted wordings are never merged, so neither can take on the other's origin.
      isTrustedOrigin(other.origin) === isTrustedOrigin(origin) &&
      other.body.endUser === to.caller.onBehalfOf?.endUser &&
      !other.body.witnesses[0]?.run &&
      (other.body.type === "episode") === (statement.type === "episode") &&
      other.body.role === undefined &&
      isSameStatement(text, other.body.text),
  );
  const { text: known = text, type = statement.type } = alike?.body ?? {};
  return remember(to, { ...statement, text: known, type }, options);
}

/**
 * Whether both texts have the same terms in the same order, allowing a phrase to move from one end
 * to the other.
 */
function isSameStatement(a: string, b: string): boolean {
  const [own, others] = [extractContentTerms(a).join(" "), extractContentTerms(b).join(" ")];
  return (
    own.length === others.length &&
    ` ${own} ${own} `.includes(` ${others} `) &&
    findRestatements(a, b).length > 0 &&
    !areRivals(a, b)
  );
}

/** Finds the memories that have this metadata, newest first, in any status and of any end user. */
export const findMemoriesByMetadata = (from: ReadContext, project: string, metadata: Metadata) =>
  browseMemories(from, {
    project,
    everyEndUser: true,
    facets: facet.metadata(metadata).map((one) => [one]),
  });

/**
 * Withdraws a run's support for a memory, after the run's outcome was corrected. A memory that was
 * learned from that run is retired.
 */
export function withdrawRun(to: WriteContext, memory: StoredMemory, run: string) {
  const reason = `The outcome of ${run} has been corrected.`;
  const { sources, witnesses } = memory.body;
  return sources.some(({ id }) => id === run)
    ? revise(to, memory, memory.status === "candidate" ? "forget" : "expire", reason, {
        validUntil: to.now(),
      })
    : revise(to, memory, "edit", reason, { witnesses: witnesses.filter((one) => one.run !== run) });
}
