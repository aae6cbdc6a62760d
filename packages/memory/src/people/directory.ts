import { type Caller, OWNER } from "@keelson/core-contracts";
import { LOCAL_AGENT, type Person } from "@keelson/core-contracts/internal";
import { z } from "zod";
import type { Reading } from "../deps.js";
import { normalised } from "../text/sentences.js";

export const PersonLink = z.object({ id: z.string().describe("The entity's."), name: z.string() });
export type PersonLink = z.infer<typeof PersonLink>;

export const linkTo = ({ id, names }: Person): PersonLink => ({ id, name: names[0] ?? id });

/** The known people, by what a text or a record may call them. */
export interface Directory {
  withId(id: string | undefined): Person | undefined;
  /** By a name, an alias or a first name. One that two people share is nobody's. */
  called(name: string): Person | undefined;
  /** Those by which `called` finds them. */
  namesOf(person: Person): string[];
}

const made = new WeakMap<readonly Person[], Directory | undefined>();

/**
 * Links are made as memory is read, so they follow a new name or a merge with nothing to rebuild.
 * There is none until someone has a name, nor for a service's customer, who is no part of the team.
 */
export async function directoryFor({ people, reader, caller }: Reading) {
  if (!people || caller.onBehalfOf) return undefined;
  const known = await people(reader);
  if (!made.has(known))
    made.set(known, known.some(({ names }) => names.length > 0) ? directoryOf(known) : undefined);
  return made.get(known);
}

function directoryOf(people: readonly Person[]): Directory {
  const byId = new Map(people.flatMap((one) => one.identities.map((id) => [id, one] as const)));
  const spellingsOf = ({ names }: Person) => [
    ...new Set([...names, ...(names[0]?.split(/\s+/, 1) ?? [])]),
  ];
  const byName = new Map<string, Person | undefined>();
  for (const person of people) {
    for (const name of new Set(spellingsOf(person).map(normalised)))
      byName.set(name, byName.has(name) ? undefined : person);
  }
  const called = (name: string) => byName.get(normalised(name).replace(/^@/, ""));
  return {
    called,
    withId: (id) => byId.get(id ?? ""),
    namesOf: (person) => spellingsOf(person).filter((name) => called(name) === person),
  };
}

/** Who "my" means. An agent on this machine with no key works for the owner. */
export const selfOf = (directory: Directory, { entityId }: Caller) =>
  directory.withId(entityId === LOCAL_AGENT.entityId ? OWNER.entityId : entityId);
