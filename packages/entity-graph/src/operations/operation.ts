import { defineOperation, getErrorCode, type OperationContext } from "@keelson/core-contracts";
import type { Database } from "@keelson/database";
import { writeGraph } from "../callers/write-graph.js";
import { type CallerReader, type GraphWriter, readGraph } from "../deps.js";
import type { EntityGraph } from "../entity-graph.js";

type GraphOperationContext = { entities: EntityGraph } & OperationContext;

export const defineGraphOperation = defineOperation<{ entities: EntityGraph }>();

/** Builds a handler that runs `work` as one change to the graph, made by the operation's caller. */
export const toWriteHandler =
  <Input, Output>(work: (to: GraphWriter, input: Input) => Promise<Output>) =>
  ({ entities, caller }: GraphOperationContext, input: Input) =>
    writeGraph(entities.deps, caller, (to) => work(to, input));

const ACTIVITY_WAIT_MS = 250;

/** Reads the graph once its activity is up to date or, if another writer has the store, as it was last counted. */
export async function readWithActivity<Output>(
  { entities: { deps, activity }, signal, caller }: GraphOperationContext,
  work: (from: CallerReader) => Promise<Output>,
) {
  const transaction: Database["transaction"] = (write) =>
    deps.database.transaction(write, { waitMs: ACTIVITY_WAIT_MS });
  await deps.journal.catchUp({ ...deps.database, transaction }, activity, signal).catch((error) => {
    if (getErrorCode(error) !== "database_busy") throw error;
  });
  signal.throwIfAborted();
  return readGraph(deps, (from) => work({ ...from, caller }));
}
