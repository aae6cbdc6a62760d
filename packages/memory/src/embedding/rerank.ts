import { getErrorMessage } from "@keelson/core-contracts";
import type { Reranker } from "@keelson/inference";
import type { Found } from "@keelson/retrieval";
import { describeStage, type SearchStage } from "@keelson/retrieval";
import type { ReadContext } from "../deps.js";
import { toIds } from "../indexing/find.js";
import { loadRecords } from "../model/records.js";
import { clipText } from "../text/sentences.js";
import { waitForModel } from "../wait-for-model.js";

/** How many of the best results a cross-encoder reads. */
export const RERANKED = 30;
/** The bonus for the cross-encoder's first place. The best score by words is about 1. */
const WEIGHT = 1;
const HALF_RANK = 5;
const WAIT = { name: "reranker", seconds: 30 };

/**
 * Adds a cross-encoder's ranking to the scores. It does not replace them, because the model cannot
 * see neighbouring turns or dates.
 */
export async function rerank(
  from: ReadContext,
  reranker: Reranker,
  query: string,
  hits: Found["hits"],
): Promise<{ hits: Found["hits"]; stage: SearchStage }> {
  const read = hits.slice(0, RERANKED);
  const records = await loadRecords(from, toIds(read));
  const texts = read.map(({ id, start, end }) => {
    const record = records.get(id);
    const speaker =
      record?.kind === "message" && record.body.speaker ? `${record.body.speaker}: ` : "";
    return speaker + clipText(record?.body.text.slice(start, end) ?? "", 1200, query);
  });

  const skipped = (note: string) => ({
    hits,
    stage: { stage: "cross_encoder", status: "skipped", note } as const,
  });

  try {
    const scores = await waitForModel(WAIT, (signal) =>
      reranker.score(query.slice(0, 500), texts, signal),
    );
    if (scores.length !== texts.length || !scores.every(Number.isFinite))
      return skipped("The reranker did not give one score for each text.");
    const judged = read
      .map((hit, at) => ({ hit, own: scores[at] ?? 0 }))
      .sort((a, b) => b.own - a.own);
    const fused = judged.map(({ hit }, at) => ({
      ...hit,
      score: hit.score + (WEIGHT * HALF_RANK) / (HALF_RANK + at),
    }));
    return {
      hits: [...fused.sort((a, b) => b.score - a.score), ...hits.slice(RERANKED)],
      stage: describeStage(
        "cross_encoder",
        judged.map(({ hit, own }) => ({ ...hit, score: own })),
      ),
    };
  } catch (error) {
    return skipped(getErrorMessage(error));
  }
}
