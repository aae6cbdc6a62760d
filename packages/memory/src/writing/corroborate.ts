import { isDeepStrictEqual } from "node:util";
import type { Writing } from "../deps.js";
import { memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import type { MemoryBody } from "../model/kinds.js";
import { isTrusted } from "../model/labels.js";
import type { StoredMemory } from "../model/records.js";
import { mayReview } from "../model/visibility.js";
import { retireReplaced, revise } from "./revise.js";
import type { Statement } from "./statement.js";
import type { Draft } from "./write.js";

/** Enough to tell a lone claim from a well-known one, without a revision for every repeat. */
const MAX_WITNESSES = 20;

/** The memory that already says what a draft says, under the labels that its statement names. */
export async function twinOf(to: Writing, fresh: Draft<MemoryBody>, asked: Statement) {
  const { project, sensitivity, origin, body } = fresh;
  const statuses = (["active", "candidate", "rejected"] as const).map(facet.status);
  const request = { project, facets: [[facet.says(body.text)], statuses], everyEndUser: true };
  const twins = (await browseMemories(to, { ...request, openAt: to.now() })).filter(
    (twin) =>
      twin.sensitivity === sensitivity &&
      twin.body.endUser === body.endUser &&
      body.supersedes.every((id) => twin.body.supersedes.includes(id)) &&
      (["type", "role", "domain", "metadata", "validFrom", "validUntil"] as const).every(
        (label) => asked[label] === undefined || isDeepStrictEqual(twin.body[label], body[label]),
      ),
  );
  const withStatus = (status: string) => twins.find((twin) => twin.status === status);

  if (!withStatus("active") && withStatus("rejected") && !mayReview(to.caller)) {
    throw memoryFault(
      "rejected_before",
      "A person has rejected this. Ask them before you repeat it.",
    );
  }
  const canJoinCandidate =
    body.waiting !== undefined || (isTrusted(origin) && mayReview(to.caller));
  return withStatus("active") ?? (canJoinCandidate ? withStatus("candidate") : undefined);
}

/** Adds a witness. Repetition never raises an origin, unless it is a person who now says it. */
export async function corroborate(
  to: Writing,
  twin: StoredMemory,
  { origin, body }: Draft<MemoryBody>,
): Promise<StoredMemory> {
  const was = twin.body;
  const joined = <Item>(
    old: readonly Item[],
    added: readonly Item[],
    key: (item: Item) => unknown,
  ) => old.concat(added.filter((item) => !old.some((other) => key(other) === key(item))));
  const grown = {
    witnesses: joined(was.witnesses, body.witnesses, (one) => `${one.actor} ${one.conversation}`),
    sources: joined(was.sources, body.sources, ({ id }) => id),
    people: joined(was.people ?? [], body.people ?? [], facet.person),
  };

  const isVouching = isTrusted(origin) && mayReview(to.caller);
  if (isVouching && (!isTrusted(twin.origin) || twin.status === "candidate")) {
    const own = { ...grown, origin, text: body.text, rationale: body.rationale };
    const accepted = await revise(to, twin, "accept", "A person said the same.", own);
    await retireReplaced(to, accepted);
    return accepted;
  }

  // A weaker writer's reasons must not pass for those of a trusted memory.
  const mayExplain = isTrusted(origin) || origin === twin.origin;
  const rationale = was.rationale ?? (mayExplain ? body.rationale : undefined);
  const isNews =
    rationale !== was.rationale ||
    grown.people.length > (was.people?.length ?? 0) ||
    (grown.witnesses.length + grown.sources.length > was.witnesses.length + was.sources.length &&
      Math.max(was.witnesses.length, was.sources.length) < MAX_WITNESSES);
  // A candidate stays as its reviewer may be reading it.
  if (!isNews || twin.status === "candidate") return twin;
  return revise(to, twin, "corroborate", body.rationale, { ...grown, rationale });
}
