import { commitDocuments } from "./commit-documents.js";
import { commitEvents } from "./commit-events.js";
import { commitMemories } from "./commit-memories.js";
import { commitWork } from "./commit-work.js";
import type { CommitContext } from "./import-steps.js";

/** Stores a plan in short transactions. Whatever is stored already is left as it is, so a new plan of the same input finishes it. */
export async function commitPlan(context: CommitContext): Promise<void> {
  await commitDocuments(context);
  await commitWork(context, await commitEvents(context));
  await commitMemories(context);
}
