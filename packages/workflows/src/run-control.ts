import type { ControlDeps } from "@keelson/runs";
import { readRunState } from "@keelson/runs";
import type { WorkflowDeps } from "./deps.js";

/** Builds what `sendSignal` needs, so that a signal wakes a workflow and cancelling withdraws its holds. */
export function createRunControl({
  database,
  journal,
  jobs,
  checkpoint,
}: Pick<WorkflowDeps, "database" | "journal" | "jobs" | "checkpoint">): ControlDeps {
  return {
    database,
    journal,
    onSignal: jobs.wake,
    // The holds are withdrawn here, because it may be that no process is driving the run.
    async onCancelled(run) {
      const open = await checkpoint.holds.listOpen(run);
      if (open.length === 0) return;
      // A workflow's clean-ups are still due, and so are their questions.
      const { awaited } = await readRunState(journal, database, run);
      const kept = new Set(
        [...awaited].flatMap(([key, hold]) => (key.includes(".cleanUp.") ? hold : [])),
      );
      for (const { id } of open) if (!kept.has(id)) await checkpoint.holds.withdraw(id);
    },
  };
}
