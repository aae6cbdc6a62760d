import type { Migration, Reader, RowChange } from "@keelson/database";
import { definePortableTables, isListed } from "@keelson/database";
import type { Spool } from "@keelson/event-store";
import { z } from "zod";

/**
 * A run's claim to something that a provider keeps. Whose it is comes from the run's start, so the
 * row names nobody. It outlasts an erasure of the run, and the thing is then nobody's.
 */
const Claim = z.object({
  /** A digest of the provider's id. */
  name: z.string(),
  /** The id of the event with which the run started. */
  start_id: z.string(),
  /** As the reference's `use`, or `shared` for a file that is the service's own. */
  basis: z.enum(["produced", "attached", "offered", "shared"]),
  /** For what a reply produced: what its caller could read, as JSON. */
  reach: z.string().nullable(),
});
export type Claim = z.infer<typeof Claim>;

interface Tables {
  provider_references: Claim;
}

export const createReferenceTable: Migration = {
  name: "create provider references",
  statements: ({ types: { key } }) => [
    `create table provider_references (
      name ${key} not null,
      start_id ${key} not null,
      basis ${key} not null,
      reach text,
      primary key (name, start_id, basis))`,
  ],
};

export const portableReferences = definePortableTables({
  provider_references: { row: Claim, orderBy: ["name", "start_id", "basis"] },
});

const table = "provider_references";

/** The claims to these names, with any others that are still to be written. */
export const listClaims = (spool: Spool, reader: Reader, names: readonly string[]) =>
  spool.readRows(table, ["name", "start_id", "basis"], () =>
    reader
      .tables<Tables>()
      .selectFrom(table)
      .selectAll()
      .where(isListed(reader, "name", names))
      .execute(),
  );

export const draftClaims = (claims: readonly Claim[]): RowChange => ({ table, insert: claims });
