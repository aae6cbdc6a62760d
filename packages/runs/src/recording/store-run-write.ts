import { getErrorCode } from "@keelson/core-contracts";
import { applyRowChange, type TransactionOptions } from "@keelson/database";
import { type Batch, deriveEventId, resolveSpool } from "@keelson/event-store";
import { type Run, toMarkIdentity } from "../run.js";
import type { CommitGroup } from "./commit-group.js";
import { appendToRuns, type StepRunnerDeps } from "./step-runner.js";
import type { Effects, RunWrite } from "./write-queue.js";

/** The recorder's options that bear on storing. */
interface StoringOptions {
  readonly mode?: "durable" | "buffered";
  readonly start?: { readonly endUser?: string; readonly conversation?: string };
  readonly isClientRun?: boolean;
  readonly commitGroup?: CommitGroup;
}

/**
 * Stores one commit of a run. A client does not wait for other writers, so what the store cannot take
 * at once goes to the spool. A run that Keelson drives waits, since its steps claim their effects.
 */
export async function storeRunWrite(
  deps: StepRunnerDeps,
  run: Run,
  { isClientRun, commitGroup, mode, start }: StoringOptions,
  { drafts, changes, ifErased, also }: RunWrite & Required<Effects>,
): Promise<void> {
  // A client may resend a message a little changed, and two of its hooks may both start the run.
  const commitAlone = (write: RunWrite, options?: TransactionOptions) =>
    deps.database.transaction(async (tx) => {
      await appendToRuns(deps, tx, [write.drafts], { firstStands: isClientRun });
      for (const change of changes) await applyRowChange(tx, change);
      await also?.(tx);
    }, options);
  const commit = commitGroup ?? commitAlone;
  if (!isClientRun) return commit({ drafts, changes, also });

  const spool = resolveSpool(deps);
  const batch: Batch = {
    subject: run.id,
    events: drafts,
    changes,
    ifErased,
    root: deriveEventId(run.project, toMarkIdentity(run, "start")),
    labels: {
      project: run.project,
      endUser: start?.endUser,
      conversation: start?.conversation,
      author: start && start.endUser === undefined ? run.actor : undefined,
    },
  };
  // A buffered run's model has been paid by the time that its reply is recorded.
  const options = { staysInMemory: mode === "buffered" };
  const direct = ({ events = [] }: Batch, waitMs?: number) =>
    commit({ drafts: events, changes, also }, { waitMs });
  await spool.write(batch, { ...options, direct }).catch(async (error) => {
    // What a client's run says while it is being erased is dropped, since no erasure could find it afterwards.
    if (getErrorCode(error) !== "run_erased") throw error;
    if (ifErased.length > 0) await spool.write({ subject: run.id, events: ifErased }, options);
  });
}
