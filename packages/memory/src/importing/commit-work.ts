import { prepareNotes, writeNotes } from "../work/save-notes.js";
import { type CommitContext, createImportSteps } from "./import-steps.js";

/** Notes the work of the runs that an import has stored. What is imported for a customer gets no record. */
export async function commitWork(context: CommitContext, runs: Iterable<string>): Promise<void> {
  const steps = createImportSteps(context, { minSize: 20, maxSize: 200 });
  for (const run of context.caller.onBehalfOf ? [] : runs) {
    const notes = await prepareNotes(context, run);
    while (notes.length > 0) {
      const some = notes.splice(0, steps.size);
      await steps.write(some.length, (to) => writeNotes(to, some));
    }
  }
}
