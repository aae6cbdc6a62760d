import { createPacer, type Reader } from "@keelson/database";
import type { ReadContext } from "../deps.js";

/** How long a long read keeps the event loop to itself. */
const SLICE_MS = 2;

/** A context for a long read, which lets the process's other work go on. Each of its queries calls `pace`. */
export interface PacedContext extends ReadContext {
  /** Gives way, if a slice of time has passed since it last did. */
  pace(): Promise<void>;
}

export function paceReads(from: ReadContext): PacedContext {
  const pace = createPacer(() => from.database.giveWay(), SLICE_MS);
  const tables = from.reader.tables().withPlugin({
    transformQuery: ({ node }) => node,
    transformResult: ({ result }) => pace().then(() => result),
  });
  const reader = { dialect: from.reader.dialect, tables: () => tables } as Reader;
  return { ...from, reader, pace };
}
