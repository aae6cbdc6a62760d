import { isDeepStrictEqual } from "node:util";
import { FULL_GRANT, isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { SourceKind } from "../model/kinds.js";
import { describesProject } from "../model/labels.js";
import type { StoredMemory, StoredSource } from "../model/records.js";
import { revise } from "../writing/revise.js";
import { putSource, writeSourceStatus } from "../writing/write.js";
import { joinSupport } from "./merge-contents.js";
import { isOthers } from "./read-store.js";

/* What was stored on two laptops is kept once. The other copy is forgotten, and its id leads to the one that stays. */

/** Whether two memories have not been in one laptop's store before. */
export type StrangerTest = (a: StoredMemory, b: StoredMemory) => boolean;

type Stored = StoredMemory | StoredSource;

/** These order records alike on every laptop. A person's come first. */
export const compareTrust = (a: Stored, b: Stored) =>
  Number(isTrustedOrigin(b.origin)) - Number(isTrustedOrigin(a.origin));
export const compareIds = (a: Stored, b: Stored) => (a.id < b.id ? -1 : 1);
const comparePrecedence = (a: Stored, b: Stored) => compareTrust(a, b) || compareIds(a, b);

/** The active memories with this facet, which travel as `memory` does. */
export async function listPeers(to: WriteContext, memory: StoredMemory, wanted: string) {
  const facets = [[wanted], [facet.status("active")]];
  const found = await browseMemories(to, { project: memory.project, facets, openAt: to.now() });
  const isSecret = ({ sensitivity }: StoredMemory) => sensitivity === "secret";
  return found.filter((one) => !isOthers(one) && isSecret(one) === isSecret(memory));
}

export async function foldDuplicates(
  to: WriteContext,
  memory: StoredMemory,
  areStrangers: StrangerTest,
) {
  const twins = (await listPeers(to, memory, facet.says(memory.body.text))).filter(
    (other) => areStrangers(memory, other) && isSameStatement(memory, other),
  );
  let [kept = memory, ...others] = [memory, ...twins].sort(comparePrecedence);
  for (const folded of others) {
    if (!isSameStatement(kept, folded)) continue;
    await revise(to, folded, "forget", `${kept.id} says the same.`, { sameAs: kept.id });
    const { witnesses, ...links } = joinSupport(kept, folded);
    // What a less trusted writer gave must not become part of a memory that is trusted.
    const isPeer = isTrustedOrigin(folded.origin) || folded.origin === kept.origin;
    const { rationale = folded.body.rationale, type } = kept.body;
    const labels = { ...links, rationale, type: type === "fact" ? folded.body.type : type };
    kept = await revise(to, kept, "corroborate", undefined, { witnesses, ...(isPeer && labels) });
  }
}

function isSameStatement(a: StoredMemory, b: StoredMemory): boolean {
  const types = [a.body.type, b.body.type];
  const hasTwoReasons =
    a.body.rationale && b.body.rationale && a.body.rationale !== b.body.rationale;
  // An imported copy of a memory has lost its speaker.
  const hasTwoVoices = a.body.voice && b.body.voice && a.body.voice !== b.body.voice;
  return (
    a.sensitivity === b.sensitivity &&
    !hasTwoReasons &&
    !hasTwoVoices &&
    (types[0] === types[1] || (types.includes("fact") && !types.some(describesProject))) &&
    (a.body.role === undefined || a.body.conversation === b.body.conversation) &&
    (["role", "domain", "metadata", "validUntil", "audience"] as const).every((label) =>
      isDeepStrictEqual(a.body[label], b.body[label]),
    )
  );
}

export async function foldNotes(
  to: WriteContext,
  { project, status, sensitivity, body }: StoredSource,
) {
  if (status !== "active" || body.ref !== undefined) return;
  const twins: StoredSource[] = [];
  const alike = { project, kind: SourceKind.kind, statuses: ["active"], body };
  for await (const twin of to.artifacts.list(to.tx, FULL_GRANT, alike))
    if (twin.sensitivity === sensitivity) twins.push(twin as StoredSource);
  const [kept, ...others] = twins.sort(comparePrecedence);
  for (const folded of others) {
    const { id, origin } = folded;
    const linked = { id, project, origin, sensitivity, body: { ...body, sameAs: kept?.id } };
    await writeSourceStatus(to, await putSource(to, linked, folded), "forgotten");
  }
}
