import type { Person } from "@keelson/core-contracts/internal";
import type { Reader } from "@keelson/database";
import type { EntityGraphDeps } from "../deps.js";
import { revisionOf } from "../storage/revision.js";
import { namesOf } from "./entity.js";
import { identitiesOf, knownEntities } from "./records.js";

/** Every person but the strangers. It gives the very same list until the graph changes. */
export function createKnownPeople(deps: EntityGraphDeps) {
  let kept: { revision: string; people: readonly Person[] } | undefined;

  return async (reader: Reader): Promise<readonly Person[]> => {
    const revision = await revisionOf(reader);
    if (kept?.revision === revision) return kept.people;
    const people = (await knownEntities({ ...deps, reader }))
      .filter(({ body }) => body.kind === "person")
      .map((entity) => ({
        id: entity.id,
        identities: identitiesOf(entity),
        // The owner's id stands in until they are named, and is a common word.
        names: namesOf(entity.body).filter((name) => name !== entity.id),
        relationships: entity.body.relationships,
      }));
    kept = { revision, people };
    return people;
  };
}
