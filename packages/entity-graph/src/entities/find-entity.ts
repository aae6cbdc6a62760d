import { Name } from "@keelson/core-contracts";
import type { Reading } from "../deps.js";
import { entityFault } from "../faults.js";
import type { Tables } from "../storage/tables.js";
import { type Identifier, namesOf } from "./entity.js";
import { currentEntity, knownEntities, loadEntity, type Stored } from "./records.js";

export const EntityRef = Name.describe("An id, a name, or CHANNEL:IDENTIFIER.");

export type Address = Pick<Identifier, "channel" | "identifier">;

export const isAt = (address: Address) => (other: Address) =>
  other.channel === address.channel && other.identifier === address.identifier;

export const fold = (name: string) => name.normalize("NFKC").toLowerCase().replace(/\s+/g, " ");

export async function entityAt(from: Reading, { channel, identifier }: Address) {
  const row = await from.reader
    .tables<Tables>()
    .selectFrom("entity_identifiers")
    .select("entity_id")
    .where("channel", "=", channel)
    .where("identifier", "=", identifier)
    .executeTakeFirst();
  return row && loadEntity(from, row.entity_id);
}

export const entitiesCalled = async (from: Reading, called: string) =>
  (await knownEntities(from)).filter(({ body }) =>
    namesOf(body).some((name) => fold(name) === fold(called)),
  );

/** The active entity that someone means. Two with one name are never guessed between. */
export async function findEntity(from: Reading, ref: string): Promise<Stored> {
  const [, channel, identifier] = /^([^:]+):(.+)$/.exec(ref) ?? [];
  const exact =
    channel && identifier
      ? await entityAt(from, { channel: channel.toLowerCase(), identifier })
      : await currentEntity(from, ref);
  if (exact) return exact;

  const named = await entitiesCalled(from, ref);
  const [only, ...others] = named;
  if (only && others.length === 0) return only;
  if (only) {
    const ids = named.slice(0, 5).map(({ id, body }) => `${id} (${body.kind}, ${body.trust})`);
    throw entityFault(
      "entity_ambiguous",
      `${named.length} entities are called ${ref}. Use an id, such as ${ids.join(" or ")}.`,
    );
  }

  const parents = (await loadEntity(from, ref))?.body.merger?.parents;
  throw entityFault(
    "entity_not_found",
    parents
      ? `${ref} has been split into ${parents.join(" and ")}. Use one of those.`
      : `Nobody is known as ${ref}. A stranger goes by id or CHANNEL:IDENTIFIER. See: keelson entity list`,
  );
}
