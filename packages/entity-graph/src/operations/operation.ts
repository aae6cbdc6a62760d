import { defineOperation, type OperationContext } from "@keelson/core-contracts";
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

/** Reads the graph once its activity is up to date. */
export async function readWithActivity<Output>(
  { entities: { deps, activity }, signal, caller }: GraphOperationContext,
  work: (from: CallerReader) => Promise<Output>,
) {
  await deps.journal.catchUp(deps.database, activity, signal);
  signal.throwIfAborted();
  return readGraph(deps, (from) => work({ ...from, caller }));
}
