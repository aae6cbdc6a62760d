import { z } from "zod";

export interface Page<Item> {
  readonly items: Item[];
  /** Pass as `cursor` for the next page. Null on the last one. */
  readonly cursor: string | null;
}

export const toCursor = (...position: number[]) =>
  Buffer.from(position.join()).toString("base64url");

/** Reads back a cursor that `toCursor` made from `length` integers. */
export const cursorOf = (length: number) =>
  z
    .string()
    .transform((cursor) => Buffer.from(cursor, "base64url").toString().split(",").map(Number))
    .refine(
      (position) => position.length === length && position.every(Number.isSafeInteger),
      "must be the cursor of an earlier page of this query",
    );
