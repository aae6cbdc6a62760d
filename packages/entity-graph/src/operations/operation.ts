import { defineOperation, type OperationContext } from "@keelson/core-contracts/internal";
import { writing } from "../callers/writing.js";
import { type Reading, reading, type Writing } from "../deps.js";
import type { EntityGraph } from "../entity-graph.js";

type Context = { entities: EntityGraph } & OperationContext;

export const operation = defineOperation<{ entities: EntityGraph }>();

/** Runs as one change to the graph, by the operation's caller. */
export const changing =
  <Input, Output>(work: (to: Writing, input: Input) => Promise<Output>) =>
  ({ entities, caller }: Context, input: Input) =>
    writing(entities.deps, caller, (to) => work(to, input));

/** Reads the graph once its activity is up to date. */
export async function withActivity<Output>(
  { entities: { deps, activity }, signal }: Context,
  work: (from: Reading) => Promise<Output>,
) {
  await deps.journal.catchUp(deps.database, activity, signal);
  signal.throwIfAborted();
  return reading(deps, work);
}
