import type { StorePart } from "@keelson/database";
import { z } from "zod";

/* An export is JSON Lines: a header, a line for each row, and a footer that shows it is whole. */

export const ExportHeader = z.object({
  keelson: z.literal("export"),
  /** How many migrations each part had run, which fixes the shape of its rows. */
  schema: z.record(z.string(), z.int()),
});

export const ExportRow = z.object({
  part: z.string(),
  table: z.string(),
  row: z.record(z.string(), z.unknown()),
});

export const ExportFooter = z.object({ keelson: z.literal("end"), rows: z.int() });

export const countMigrations = (parts: readonly StorePart[]) =>
  Object.fromEntries(parts.map(({ name, migrations }) => [name, migrations.length]));
