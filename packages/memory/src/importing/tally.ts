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
});
export type ImportCounts = z.infer<typeof ImportCounts>;

export const REDACTED_EARLIER = "redacted earlier";

/** Counts what an import stores and skips. A `kind` is a plural noun, such as "messages". */
export interface ImportTally {
  count(outcome: ImportOutcome, kind: string, project?: string, count?: number): void;
  /** Counts one record as imported, unchanged or redacted, by the outcomes of its events. */
  countEvents(kind: string, events: readonly Appended[]): void;
  skip(reason: string): void;
  counts(): ImportCounts;
}

type ImportOutcome = "imported" | "unchanged" | "removed";

export function createTally(onProgress?: OperationContext["onProgress"]): ImportTally {
  const counts: Omit<ImportCounts, "projects"> = {
    imported: {},
    unchanged: {},
    removed: {},
    skipped: {},
  };
  const read: Record<string, number> = {};
  const projects = new Set<string>();
  const add = (to: Record<string, number>, name: string, count = 1) => {
    to[name] = (to[name] ?? 0) + count;
  };

  const skip = (reason: string) => add(counts.skipped, reason);
  function count(outcome: ImportOutcome, kind: string, project?: string, count?: number) {
    add(counts[outcome], kind, count);
    add(read, kind, count);
    if (project !== undefined) projects.add(project);
    onProgress?.({ task: "Reading", counts: read });
  }

  return {
    count,
    skip,
    countEvents(kind, own) {
      const project = own[0]?.event.project;
      if (own.some(({ outcome }) => outcome === "appended")) count("imported", kind, project);
      else if (own.every(({ event }) => event.payload === undefined)) skip(REDACTED_EARLIER);
      else count("unchanged", kind, project);
    },
    counts: (): ImportCounts => ({ ...counts, projects: [...projects].sort() }),
  };
}
