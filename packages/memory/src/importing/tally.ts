import { z } from "zod";

const Counts = z.record(z.string(), z.int());

export const ImportCounts = z.object({
  imported: Counts.describe("What was added or replaced, by kind."),
  unchanged: Counts.describe("What was stored already, by kind."),
  skipped: Counts.describe("What was left out, by reason."),
  projects: z.array(z.string()).describe("The projects that hold it."),
});
export type ImportCounts = z.infer<typeof ImportCounts>;

export function createTally() {
  const counts: Omit<ImportCounts, "projects"> = { imported: {}, unchanged: {}, skipped: {} };
  const projects = new Set<string>();
  const add = (to: Record<string, number>, name: string, count = 1) => {
    to[name] = (to[name] ?? 0) + count;
  };

  return {
    count(outcome: "imported" | "unchanged", kind: string, project?: string, count?: number) {
      add(counts[outcome], kind, count);
      if (project !== undefined) projects.add(project);
    },
    skip: (reason: string) => add(counts.skipped, reason),
    counts: (): ImportCounts => ({ ...counts, projects: [...projects].sort() }),
  };
}

export type Tally = ReturnType<typeof createTally>;
