import type { Person } from "@keelson/core-contracts";
import type { Reader } from "@keelson/database";
import type { EntityGraphDeps } from "../deps.js";
import { readRevision } from "../storage/revision.js";
import { listNames } from "./entity.js";
import { listIdentities, listKnownEntities } from "./records.js";
import { toMembership } from "./visibility.js";

/**
 * Returns a function that lists every person except the strangers. It returns the same array until
 * the graph changes.
 */
export function createPeopleLister(deps: EntityGraphDeps) {
  let kept: { revision: string; people: readonly Person[] } | undefined;

  return async (reader: Reader): Promise<readonly Person[]> => {
    const revision = await readRevision(reader);
    if (kept?.revision === revision) return kept.people;
    const people = (await listKnownEntities({ ...deps, reader }))
      .filter(({ body }) => body.kind === "person")
      .map((entity) => ({
        ...toMembership(entity),
        identities: listIdentities(entity),
        // The owner's name is their id until they are given one. "owner" is a common word, so it is left out.
        names: listNames(entity.body).filter((name) => name !== entity.id),
        relationships: entity.body.relationships,
      }));
    kept = { revision, people };
    return people;
  };
}
