import type { OperationContext } from "@keelson/core-contracts";
import type { Appended } from "@keelson/event-store";
import { z } from "zod";

const Counts = z.record(z.string(), z.int());

export const ImportCounts = z.object({
  imported: Counts.describe("What was added or replaced, by kind."),
  unchanged: Counts.describe("What was stored already, by kind."),
  removed: Counts.describe("Documents that are no longer recalled, because their files are gone."),
  skipped: Counts.describe("What was left out, by reason."),
  projects: z.array(z.string()).describe("The projects that hold it."),
  warnings: z
    .array(z.string())
    .optional()
    .describe("What is missing from the files, or could not be read, and where. The first 20."),
});
export type ImportCounts = z.infer<typeof ImportCounts>;

export const REDACTED_EARLIER = "redacted earlier";

/** Counts what an import stores and skips. A `kind` is a plural noun, such as "messages". */
export interface ImportTally {
  /** Reports progress for a record that has been read, and has yet to be counted by its outcome. */
  countRead(kind: string): void;
  count(outcome: ImportOutcome, kind: string, project?: string, count?: number): void;
  /** Counts one record as imported, unchanged or redacted, by the outcomes of its events. */
  countEvents(kind: string, events: readonly Appended[]): void;
  /** `project` holds a part that was stored before the rest was left out. */
  skip(reason: string, project?: string): void;
  /** Tells the user of something that is missing, or could not be read. */
  warn(message: string): void;
  /** Counts one page of a listing, and warns at the end unless the pages have had `total` ids between them. */
  countPage(listing: string, total: number, ids: readonly string[]): void;
  counts(): ImportCounts;
}

const MAX_WARNINGS = 20;

type ImportOutcome = "imported" | "unchanged" | "removed";

export function createTally(onProgress?: OperationContext["onProgress"]): ImportTally {
  const counts: Omit<ImportCounts, "projects" | "warnings"> = {
    imported: {},
    unchanged: {},
    removed: {},
    skipped: {},
  };
  const read: Record<string, number> = {};
  const projects = new Set<string>();
  const warnings: string[] = [];
  const listings = new Map<string, { listing: string; total: number; seen: Set<string> }>();
  const add = (to: Record<string, number>, name: string, count = 1) => {
    to[name] = (to[name] ?? 0) + count;
  };

  function skip(reason: string, project?: string) {
    add(counts.skipped, reason);
    if (project !== undefined) projects.add(project);
  }
  function count(outcome: ImportOutcome, kind: string, project?: string, count?: number) {
    add(counts[outcome], kind, count);
    if (project !== undefined) projects.add(project);
    if (outcome === "imported") onProgress?.({ task: "Storing", counts: counts.imported });
  }

  return {
    countRead(kind) {
      add(read, kind);
      onProgress?.({ task: "Reading", counts: read });
    },
    count,
    skip,
    warn(message) {
      if (warnings.length < MAX_WARNINGS) warnings.push(message);
    },
    countPage(listing, total, ids) {
      const key = `${total} ${listing}`;
      const pages = listings.get(key) ?? { listing, total, seen: new Set() };
      listings.set(key, pages);
      for (const id of ids) pages.seen.add(id);
    },
    countEvents(kind, own) {
      const project = own[0]?.event.project;
      if (own.some(({ outcome }) => outcome === "appended")) count("imported", kind, project);
      else if (own.every(({ event }) => event.payload === undefined)) skip(REDACTED_EARLIER);
      else count("unchanged", kind, project);
    },
    counts() {
      const partial = [...listings.values()]
        .filter(({ total, seen }) => seen.size < total)
        .map(
          ({ listing, total, seen }) =>
            `The pages given hold ${seen.size} of ${total} ${listing}. Export the other pages, and import them too.`,
        );
      const all = [...partial, ...warnings].slice(0, MAX_WARNINGS);
      return {
        ...counts,
        projects: [...projects].sort(),
        ...(all.length > 0 && { warnings: all }),
      };
    },
  };
}
