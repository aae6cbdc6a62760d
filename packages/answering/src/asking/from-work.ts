import type { HistoryDeps } from "../deps.js";
import { toItemEvidence } from "../evidence/evidence.js";
import { cite } from "../evidence/quote.js";
import type { AskContext, TierAnswer } from "./ask-context.js";

/** Answers a question about what coding agents did. A record is Keelson's own wording, with all else in it quoted, so it is given whole. */
export async function answerFromWork(
  { memory }: HistoryDeps,
  { caller, project, question: query, now, timeZone, note }: AskContext,
): Promise<TierAnswer | undefined> {
  const { items, isAnswer } = await memory.recallWork(caller, {
    query,
    project,
    now,
    timeZone,
    limit: 3,
  });
  if (!isAnswer) return undefined;
  note("work", `${items.length} from the records of work.`);
  const claims = items.map((item) => ({
    text: `A record of work, origin ${item.origin}: ${item.text}`,
    citations: [cite(toItemEvidence(item), query)],
  }));
  return { claims };
}
