import type { HistoryDeps } from "../deps.js";
import { toItemEvidence } from "../evidence/evidence.js";
import { cite } from "../evidence/quote.js";
import type { AskContext, TierAnswer } from "./ask-context.js";

/**
 * Answers a question about what coding agents did. A record is Keelson's own wording, with all else in it quoted, so
 * it is given whole. Records that only bear on the question are `otherwise`, for when nothing else answers.
 */
export async function answerFromWork(
  { memory }: HistoryDeps,
  { caller, project, question: query, now, timeZone }: AskContext,
): Promise<{ found?: TierAnswer; otherwise?: TierAnswer }> {
  const request = { query, project, now, timeZone, limit: 3 };
  const { items, isAnswer, isAboutDeeds } = await memory.recallWork(caller, request);
  const claims = items.map((item) => ({
    text: `A record of work, origin ${item.origin}: ${item.text}`,
    citations: [cite(toItemEvidence(item), query)],
  }));
  return isAnswer ? { found: { claims } } : isAboutDeeds ? { otherwise: { claims } } : {};
}
