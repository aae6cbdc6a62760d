import type { StorePart } from "@keelson/database";
import { z } from "zod";

/* An export is JSON Lines: a header, a line for each row, and a footer that shows it is whole. */

export const Header = z.object({
  keelson: z.literal("export"),
  /** How many migrations each part had run, which fixes the shape of its rows. */
  schema: z.record(z.string(), z.int()),
});

export const Row = z.object({
  part: z.string(),
  table: z.string(),
  row: z.record(z.string(), z.unknown()),
});

export const Footer = z.object({ keelson: z.literal("end"), rows: z.int() });

export const schemaOf = (parts: readonly StorePart[]) =>
  Object.fromEntries(parts.map(({ name, migrations }) => [name, migrations.length]));
