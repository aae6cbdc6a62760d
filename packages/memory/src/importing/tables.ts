import { definePortableTables, type StorePart } from "@keelson/database";

export interface ImportTables {
  /** How far each client's transcript has been stored. `id` is a hash, and `position` is JSON. */
  transcript_cursors: { id: string; position: string; saved_at: number };
  /** The imports that are storing their plans at this moment. */
  import_leases: { id: string; renewed_at: number };
}

/**
 * The tables that `import` and `messagesFollow` need. They hold no text, so there is nothing to erase.
 * Nor are they exported: without its cursor, a transcript is read from its start once more.
 */
export const importPart: StorePart = {
  name: "import",
  migrations: [
    {
      name: "create transcript cursors and import leases",
      statements: ({ types: { key, integer } }) => [
        `create table transcript_cursors (
          id ${key} not null primary key,
          position text not null,
          saved_at ${integer} not null)`,
        "create index transcript_cursors_by_age on transcript_cursors (saved_at)",
        `create table import_leases (id ${key} not null primary key, renewed_at ${integer} not null)`,
      ],
    },
  ],
  erase: async () => [],
  ...definePortableTables({}),
};
