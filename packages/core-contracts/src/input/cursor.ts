import { z } from "zod";

/** One page of a query's results. */
export interface Page<Item> {
  readonly items: Item[];
  /** Pass as `cursor` for the next page. Null on the last one. */
  readonly cursor: string | null;
}

/** Encodes a position in a query's order, such as a time and a serial number, as an opaque cursor. */
export const toCursor = (...position: number[]) =>
  Buffer.from(position.join()).toString("base64url");

/** Returns a schema that decodes a cursor which `toCursor` made from `length` integers. */
export const buildCursorSchema = (length: number) =>
  z
    .string()
    .transform((cursor) => Buffer.from(cursor, "base64url").toString().split(",").map(Number))
    .refine(
      (position) => position.length === length && position.every(Number.isSafeInteger),
      "must be the cursor of an earlier page of this query",
    );
