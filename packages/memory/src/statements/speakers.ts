import { isTrustedOrigin, LOCAL_AGENT, type Origin, OWNER } from "@keelson/core-contracts";
import type { ReadContext } from "../deps.js";
import { facet } from "../indexing/facets.js";
import type { Witness } from "../knowing/witnesses.js";
import type { MemoryBody } from "../model/kinds.js";
import type { StoredMemory } from "../model/records.js";
import { isFirstPerson } from "../people/names.js";

/* Whose word a memory is, and so whose later word can take its place. */

export type SpokenBody = Pick<MemoryBody, "text" | "witnesses" | "endUser" | "audience" | "people">;

/** A memory's origin can be weaker than that of the words which it was learned from. */
const readOrigin = ({ heard, origin }: Witness) => heard ?? origin;

const rankOrigin = (origin: Origin) => (isTrustedOrigin(origin) ? 2 : origin === "agent" ? 1 : 0);
const rankWitness = (witness: Witness) => rankOrigin(readOrigin(witness));

/** Whether a person said it, rather than a model or a run. */
export const isPersonWitness = (witness: Witness) =>
  witness.heard !== undefined || isTrustedOrigin(witness.origin);

/**
 * Returns a test of whether the writer of a new statement may retire a memory with no review: one
 * of their own, or a note that a model made for them. Returns undefined if they may retire none.
 */
export async function createOwnershipTest(from: ReadContext, said: SpokenBody) {
  const [writer] = said.witnesses;
  const isCustomers = said.endUser !== undefined;
  if (!writer || writer.run || !(isPersonWitness(writer) || isCustomers)) return undefined;
  const people = (await from.people?.(from.reader)) ?? [];

  const findPerson = (actor: string) => {
    const id = actor === LOCAL_AGENT.entityId ? OWNER.entityId : actor;
    const person = people.find(({ identities }) => identities.includes(id));
    return person?.id ?? (id === OWNER.entityId ? id : undefined);
  };
  // Each of a service's conversations may be with another customer.
  const identify = ({ actor, conversation }: Witness, { audience }: SpokenBody) =>
    findPerson(actor) ?? `${actor} ${audience === undefined ? "" : conversation}`;
  const isWriter = (witness: Witness, body: SpokenBody) =>
    identify(witness, body) === identify(writer, said);

  return ({ body, origin }: StoredMemory): boolean => {
    if (body.endUser !== said.endUser || isAboutOthers(body, said)) return false;
    const speakers = body.witnesses.filter(isPersonWitness);
    if (speakers.length > 0) {
      const rank = Math.max(...speakers.map(rankWitness));
      // An end user is one person by whichever key they speak, but a colleague's note on them is not theirs.
      const isOwn = (one: Witness) =>
        isWriter(one, body) ||
        (isCustomers && (one.heard !== undefined || isFirstPerson(body.text)));
      return (
        isPersonWitness(writer) &&
        rankWitness(writer) >= Math.max(rank, rankOrigin(origin)) &&
        speakers.filter((one) => rankWitness(one) === rank).every(isOwn)
      );
    }
    if (body.witnesses.some(({ run }) => run) || rankWitness(writer) < rankOrigin(origin))
      return false;
    const isOwnNote = body.witnesses.every((one) => isWriter(one, body));
    if (isCustomers) return isOwnNote || isPersonWitness(writer);
    const speaksForTeam = findPerson(writer.actor) !== undefined && !isFirstPerson(said.text);
    return (
      origin !== "external" && isTrustedOrigin(readOrigin(writer)) && (isOwnNote || speaksForTeam)
    );
  };
}

/** Several people can speak through one key, each under their own name. */
function isAboutOthers({ people: earlier = [] }: SpokenBody, { people = [] }: SpokenBody): boolean {
  const named = people.map(facet.person);
  return named.length > 0 && earlier.some((name) => !named.includes(facet.person(name)));
}
