import {
  type Caller,
  LOCAL_AGENT,
  mayKnowEntity,
  OWNER,
  type Person,
  servesCustomer,
} from "@keelson/core-contracts";
import { z } from "zod";
import type { ReadContext } from "../deps.js";
import { normaliseText } from "../text/sentences.js";

export const PersonLink = z.object({ id: z.string().describe("The entity's."), name: z.string() });
export type PersonLink = z.infer<typeof PersonLink>;

export const toPersonLink = ({ id, names }: Person): PersonLink => ({ id, name: names[0] ?? id });

/** Looks up the known people by id or by name. */
export interface PeopleDirectory {
  /** Finds anyone, so the id must come from a record or a relationship that the caller may read. */
  findById(id: string | undefined): Person | undefined;
  /** Finds a person whom the caller may know of by name, alias or first name. A name that two of those share finds nobody. */
  findByName(name: string): Person | undefined;
  /** Lists the names by which `findByName` finds this person. */
  listNames(person: Person): string[];
}

/** For each state of the graph, a directory for each set of people whom callers may know of. */
const directories = new WeakMap<readonly Person[], Map<string, PeopleDirectory | undefined>>();

/**
 * People are linked when memory is read, so a rename or a merge needs no reindexing. There is no
 * directory until someone has a name, and none for a customer, who is not part of the team.
 */
export async function loadDirectory({ people, reader, caller }: ReadContext) {
  if (!people || servesCustomer(caller)) return undefined;
  const all = await people(reader);
  const { projects } = caller.grant;
  const key = projects === "all" ? "" : JSON.stringify([projects, caller.entityId]);
  const built = directories.get(all) ?? new Map<string, PeopleDirectory | undefined>();
  directories.set(all, built);
  if (!built.has(key))
    built.set(
      key,
      all.some(({ names }) => names.length > 0) ? buildDirectory(all, caller) : undefined,
    );
  return built.get(key);
}

function buildDirectory(all: readonly Person[], caller: Caller): PeopleDirectory {
  const byId = new Map(all.flatMap((one) => one.identities.map((id) => [id, one] as const)));
  const people = all.filter((one) => mayKnowEntity(caller, one));
  const spellingsOf = ({ names }: Person) => [
    ...new Set([...names, ...(names[0]?.split(/\s+/, 1) ?? [])]),
  ];
  const byName = new Map<string, Person | undefined>();
  for (const person of people) {
    for (const name of new Set(spellingsOf(person).map(normaliseText)))
      byName.set(name, byName.has(name) ? undefined : person);
  }
  const called = (name: string) => byName.get(normaliseText(name).replace(/^@/, ""));
  return {
    findByName: called,
    findById: (id) => byId.get(id ?? ""),
    listNames: (person) => spellingsOf(person).filter((name) => called(name) === person),
  };
}

/** Finds the person that "my" refers to. A local agent with no key works for the owner. */
export const findCallerPerson = (directory: PeopleDirectory, { entityId }: Caller) =>
  directory.findById(entityId === LOCAL_AGENT.entityId ? OWNER.entityId : entityId);
