import { createStepWriter, type Transaction } from "@keelson/database";
import { createWriteContext, type ReadContext, type WriteContext } from "../deps.js";
import type { ImportPlan } from "./plan.js";
import type { ImportTally } from "./tally.js";

/** What a plan is stored with. */
export interface CommitContext extends ReadContext {
  readonly plan: ImportPlan;
  readonly tally: ImportTally;
  readonly overRedactions?: boolean;
  /** Runs first in each of the import's transactions. */
  onStep?(tx: Transaction): Promise<void>;
}

/** Short transactions for one kind of work, each about as large as fits in their time. */
export type ImportSteps = ReturnType<typeof createImportSteps>;

/** Each commit rewrites pages all over the indexes, so shorter steps would make the import much slower. */
const STEP_MS = 20;

export function createImportSteps(
  context: CommitContext,
  sizes: { minSize: number; maxSize: number },
) {
  const steps = createStepWriter(context.database, { stepMs: STEP_MS, ...sizes });
  return {
    get size() {
      return steps.size;
    },
    async write<Result>(count: number, work: (to: WriteContext) => Promise<Result>) {
      await context.plan.yieldTurn();
      return steps.write(count, async (tx) => {
        await context.onStep?.(tx);
        return work(createWriteContext(context, context.caller, tx));
      });
    },
  };
}

/** Narrows a context to the end user that a record names, unless its caller acts for one already. */
export const narrowToEndUser = <Context extends ReadContext>(
  to: Context,
  endUser: string | undefined,
): Context =>
  endUser === undefined || to.caller.onBehalfOf
    ? to
    : { ...to, caller: { ...to.caller, onBehalfOf: { endUser } } };
