import { getErrorMessage, parse, requirePermission, toBatches } from "@keelson/core-contracts";
import type { StorePart, Transaction } from "@keelson/database";
import {
  type JsonRecord,
  type RecordFormat,
  reindexMemory,
  type WriteContext,
} from "@keelson/memory";
import { runtimeFault } from "../faults.js";
import {
  deleteCheckouts,
  listCheckouts,
  markFolderNamed,
  projectsPart,
} from "../projects/tables.js";
import { countMigrations, ExportFooter, ExportHeader, ExportRow } from "./export-file.js";
import { verifyStore } from "./verify.js";

const toInvalidExport = (place: string, what: string) =>
  runtimeFault("export_invalid", `${place}: ${what}`);

/** Lets `import` load an export: whole, verified, and only into an empty store. */
export const createExportFormat = (parts: readonly StorePart[]): RecordFormat => ({
  description: "a Keelson export",
  standalone: true,
  recognises: (line) => "keelson" in line && line.keelson !== "selection",

  async import(context, lines) {
    requirePermission(context.caller, "store:manage");
    const onRows = (count: number) => context.tally.count("imported", "rows", undefined, count);
    // Half of a store could lack the row that revokes a key, so this is the one import that is not stored in steps.
    await context.database.transaction((tx) =>
      loadExport({ ...context, reader: tx, tx }, parts, lines, onRows),
    );
  },
});

async function loadExport(
  to: WriteContext,
  parts: readonly StorePart[],
  lines: AsyncIterable<JsonRecord>,
  onRows: (count: number) => void,
) {
  const { tx } = to;
  await tx.lock("load");
  // The command that loads an export has had its own checkout recorded by now.
  await deleteCheckouts(tx, await listCheckouts(tx));
  await requireEmpty(tx, parts);

  let file = "";
  const exported = new Set<string>();
  for await (const batch of toBatches(parseRows(lines, parts, exported), 500)) {
    file = batch[0]?.place.replace(/:\d+$/, "") ?? file;
    for (const part of parts) {
      await part
        .load(
          tx,
          batch.filter((row) => row.part === part.name),
        )
        .catch((error) => {
          if (error?.kind === "unavailable") throw error;
          throw toInvalidExport(
            `At or after ${batch[0]?.place}`,
            `${getErrorMessage(error)} Export again.`,
          );
        });
    }
    onRows(batch.length);
  }

  if (!exported.has(projectsPart.name)) await markFolderNamed(tx);

  const [problem] = (await verifyStore(tx, parts)).problems;
  if (problem)
    throw toInvalidExport(file, `${problem.message} Export again from a store that verifies.`);
  await reindexMemory(to);
}

async function requireEmpty(tx: Transaction, parts: readonly StorePart[]) {
  for (const part of parts) {
    for await (const _ of part.dump(tx)) {
      const advice =
        "Point KEELSON_HOME or KEELSON_DATABASE_URL at a new one. To merge two stores that are in use, run in each: keelson sync FOLDER";
      throw runtimeFault("store_not_empty", `An export loads only into an empty store. ${advice}`);
    }
  }
}

/** Adds the name of each part that the export knew of to `exported`. */
async function* parseRows(
  lines: AsyncIterable<JsonRecord>,
  parts: readonly StorePart[],
  exported: Set<string>,
) {
  let rows = -1;
  let ended = false;
  let last = "";
  for await (const { place, value } of lines) {
    last = place;
    if (ended) throw toInvalidExport(place, "there are lines after the export's end. Remove them.");

    const footer = ExportFooter.safeParse(value).data;
    if (rows === -1) {
      // An older export is accepted, since each part's `load` reads the rows of every earlier release.
      const known = countMigrations(parts);
      const written = Object.entries(parse(ExportHeader, value, place).schema);
      if (written.some(([part, migrations]) => migrations > (known[part] ?? 0)))
        throw toInvalidExport(place, "a newer Keelson wrote this export. Upgrade Keelson.");
      for (const [part] of written) exported.add(part);
    } else if (footer) {
      if (footer.rows !== rows)
        throw toInvalidExport(place, `expected ${footer.rows} rows, not ${rows}. Export again.`);
      ended = true;
    } else {
      const row = parse(ExportRow, value, place);
      if (!parts.some(({ name }) => name === row.part))
        throw toInvalidExport(place, `part ${row.part} is not known.`);
      yield { ...row, place };
    }
    rows += 1;
  }
  if (!ended) throw toInvalidExport(last, "the export is cut short. Copy or export it again.");
}
