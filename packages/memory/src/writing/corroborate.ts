import { isDeepStrictEqual } from "node:util";
import { isTrustedOrigin } from "@keelson/core-contracts";
import type { WriteContext } from "../deps.js";
import { memoryFault } from "../faults.js";
import { facet } from "../indexing/facets.js";
import { browseMemories } from "../indexing/find.js";
import { addWitness, MAX_WITNESSES } from "../knowing/witnesses.js";
import type { MemoryBody } from "../model/kinds.js";
import { describesProject } from "../model/labels.js";
import type { StoredMemory } from "../model/records.js";
import { mayReview } from "../model/visibility.js";
import { createVoiceComparer } from "../people/links.js";
import { retireReplaced, revise } from "./revise.js";
import type { Statement } from "./statement.js";
import type { RecordDraft } from "./write.js";

/**
 * Finds the memories that have exactly this wording. Throws if a person has rejected it, unless the
 * caller may review.
 */
export async function findSameWording(to: WriteContext, project: string, said: MemoryBody) {
  const { text, endUser } = said;
  const statuses = (["active", "candidate", "rejected"] as const).map(facet.status);
  const whose = endUser === undefined ? [] : [[facet.endUser(endUser)]];
  const request = { project, facets: [[facet.says(text)], statuses, ...whose], everyEndUser: true };
  const all = await browseMemories(to, { ...request, openAt: to.now() });
  const areApart = await createVoiceComparer(to, [said, ...all.map(({ body }) => body)]);
  const found = all.filter(({ body }) => body.endUser === endUser && !areApart(said, body));
  const has = (status: string) => found.some((memory) => memory.status === status);
  if (has("active") || !has("rejected") || mayReview(to.caller)) return found;
  throw memoryFault(
    "rejected_before",
    "A person has rejected this. Ask them before you repeat it.",
  );
}

/** Finds a memory that has the draft's wording, and the labels that the statement specified. */
export async function findDuplicate(
  to: WriteContext,
  fresh: RecordDraft<MemoryBody>,
  asked: Statement,
) {
  const { project, sensitivity, origin, body } = fresh;
  const twins = (await findSameWording(to, project, body)).filter(
    (twin) =>
      twin.sensitivity === sensitivity &&
      // Saying the same for everyone shares the words, which must not take a conversation's details with them.
      (!isSharing(twin.body, body) || (twin.body.rationale ?? twin.body.metadata) === undefined) &&
      (body.role === undefined || twin.body.conversation === body.conversation) &&
      body.supersedes.every((id) => twin.body.supersedes.includes(id)) &&
      (["type", "role", "domain", "metadata", "validFrom", "validUntil"] as const).every(
        (label) => asked[label] === undefined || isDeepStrictEqual(twin.body[label], body[label]),
      ),
  );
  const withStatus = (status: string) => twins.find((twin) => twin.status === status);

  const canJoinCandidate =
    body.waiting !== undefined || (isTrustedOrigin(origin) && mayReview(to.caller));
  return withStatus("active") ?? (canJoinCandidate ? withStatus("candidate") : undefined);
}

const isSharing = (was: MemoryBody, said: MemoryBody) =>
  was.audience !== undefined && said.audience === undefined && said.waiting === undefined;

/** Adds a witness. Repetition never raises an origin, unless it is a person who now says it. */
export async function corroborate(
  to: WriteContext,
  twin: StoredMemory,
  { origin, body }: RecordDraft<MemoryBody>,
): Promise<StoredMemory> {
  const was = twin.body;
  const joined = <Item>(
    old: readonly Item[],
    added: readonly Item[],
    key: (item: Item) => unknown,
  ) => old.concat(added.filter((item) => !old.some((other) => key(other) === key(item))));
  // Sources, people and a rationale from a less trusted writer must not become part of a memory
  // that is trusted or accepted, nor those from a conversation part of one that others read.
  const isPeer =
    body.waiting === undefined &&
    (isTrustedOrigin(origin) || origin === twin.origin) &&
    (body.audience === undefined || was.audience !== undefined);
  const { sources = [], people = [], rationale: given }: Partial<MemoryBody> = isPeer ? body : {};
  const grown = {
    ...(isSharing(was, body) && { audience: undefined, conversation: body.conversation }),
    witnesses: body.witnesses.reduce(
      (all, one) => addWitness(all, one, twin.origin),
      was.witnesses,
    ),
    sources: joined(was.sources, was.sources.length < MAX_WITNESSES ? sources : [], ({ id }) => id),
    people: joined(was.people ?? [], people, facet.person),
  };

  const isVouching = isTrustedOrigin(origin) && mayReview(to.caller);
  if (isVouching && (!isTrustedOrigin(twin.origin) || twin.status === "candidate")) {
    // The person vouches for what they said, and not for the labels that someone else gave it.
    const { text, metadata, validUntil, supersedes } = body;
    const type = describesProject(was.type) ? body.type : was.type;
    const validFrom = Math.min(was.validFrom, body.validFrom);
    const own = {
      ...grown,
      origin,
      text,
      type,
      people,
      voice: body.voice,
      metadata,
      validFrom,
      validUntil,
      supersedes,
      rationale: given,
    };
    const accepted = await revise(to, twin, "accept", "A person said the same.", own);
    await retireReplaced(to, accepted);
    return accepted;
  }

  const rationale = was.rationale ?? given;
  const isNews =
    isSharing(was, body) ||
    rationale !== was.rationale ||
    grown.people.length > (was.people?.length ?? 0) ||
    grown.witnesses !== was.witnesses ||
    grown.sources.length > was.sources.length;
  // A candidate is not revised, because a reviewer may be reading it.
  if (!isNews || twin.status === "candidate") return twin;
  return revise(to, twin, "corroborate", given, { ...grown, rationale });
}
