import { Id, Name } from "@keelson/core-contracts";
import {
  applyRowChange,
  definePortableTables,
  isAmong,
  type Reader,
  type RowChange,
  type StorePart,
  type Transaction,
} from "@keelson/database";
import type { Spool } from "@keelson/event-store";
import { z } from "zod";

const CheckoutRow = z.strictObject({
  id: Id,
  project: Name,
  /**
   * `found`: Keelson chose the project. `linked`: a person did. `waiting`: a `.keelson-project` asks
   * for it, and has not been given it. `moved`: the checkout has left this folder.
   */
  state: z.enum(["found", "linked", "waiting", "moved"]),
  host: z.string(),
  folder: z.string(),
  stamp: z.string().nullable(),
  remote: z.string().nullable(),
  first_commit: z.string().nullable(),
  is_unpacked: z.int(),
  /** What its `.keelson-project` says. A checkout has one row without this, and one for each such name. */
  named: z.string().nullable(),
  /** The projects that it used before, as a JSON list of `{ project, until }`. */
  earlier: z.string(),
  /** Another project that may be its own, which only the user can tell. */
  offer: z.string().nullable(),
  since: z.int(),
});
export type CheckoutRow = z.infer<typeof CheckoutRow>;

/** The projects from before checkouts were recorded, each with the time of its last write until then. */
const FolderNamedRow = z.strictObject({ project: Name, written_at: z.int() });

interface Tables {
  checkouts: CheckoutRow;
  folder_named_projects: z.infer<typeof FolderNamedRow>;
}

/** Which checkout uses which project. It needs the journal's part before it. */
export const projectsPart: StorePart = {
  name: "projects",
  migrations: [
    {
      name: "create checkouts",
      statements: ({ types: { key, integer } }) => [
        `create table checkouts (
          id ${key} not null primary key,
          project ${key} not null,
          state ${key} not null,
          host text not null,
          folder text not null,
          stamp text,
          remote text,
          first_commit text,
          is_unpacked ${integer} not null,
          named text,
          earlier text not null,
          offer text,
          since ${integer} not null)`,
        `create table folder_named_projects (
          project ${key} not null primary key,
          written_at ${integer} not null)`,
        // A migration has only SQL, so this reads the journal's table itself.
        `insert into folder_named_projects (project, written_at)
          select project, max(recorded_at) from events group by project`,
      ],
    },
  ],

  async erase(tx, { projects = [] }) {
    for (const table of projects.length > 0 ? TABLE_NAMES : [])
      await tx.tables<Tables>().deleteFrom(table).where(isAmong("project", projects)).execute();
    return [];
  },

  ...definePortableTables({
    checkouts: { row: CheckoutRow, orderBy: ["id"] },
    folder_named_projects: { row: FolderNamedRow, orderBy: ["project"] },
  }),
};

const TABLE_NAMES = ["checkouts", "folder_named_projects"] as const;

const selectCheckouts = (reader: Reader) =>
  reader.tables<Tables>().selectFrom("checkouts").selectAll();

const table = "checkouts";

export async function findCheckout(reader: Reader, id: string, spool?: Spool) {
  const select = () => selectCheckouts(reader).where("id", "=", id).execute();
  return (await (spool?.readRows(table, ["id"], select) ?? select())).find((row) => row.id === id);
}

/** Oldest first. */
export async function listCheckouts(reader: Reader, spool?: Spool) {
  const select = () => selectCheckouts(reader).orderBy("since").orderBy("id").execute();
  const rows = await (spool?.readRows(table, ["id"], select) ?? select());
  return rows.sort((a, b) => a.since - b.since);
}

/** The changes that delete some rows, and then save others. */
export const draftCheckouts = (
  deleted: readonly CheckoutRow[],
  saved: readonly CheckoutRow[] = [],
): RowChange[] => [
  ...[...deleted, ...saved].map(({ id }) => ({ table, delete: { id } })),
  { table, insert: saved },
];

export async function changeCheckouts(tx: Transaction, changes: readonly RowChange[]) {
  for (const change of changes) await applyRowChange(tx, change);
}

export const deleteCheckouts = (tx: Transaction, rows: readonly CheckoutRow[]) =>
  changeCheckouts(tx, draftCheckouts(rows));

/** When a project was last written to before checkouts were recorded, if it is that old. */
export async function findLastFolderNamedWrite(reader: Reader, project: string) {
  const rows = reader.tables<Tables>().selectFrom("folder_named_projects").select("written_at");
  return (await rows.where("project", "=", project).executeTakeFirst())?.written_at;
}

/** Does for an export from before checkouts were recorded what the migration does for a store. */
export async function markFolderNamed(tx: Transaction): Promise<void> {
  const tables = tx.tables<Tables & { events: { project: string; recorded_at: number } }>();
  const lastWrites = tables
    .selectFrom("events")
    .select(({ fn }) => ["project", fn.max("recorded_at").as("written_at")])
    .groupBy("project");
  await tables
    .insertInto("folder_named_projects")
    .columns(["project", "written_at"])
    .expression(lastWrites)
    .execute();
}
