import { localDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { counted, excerpt, table } from "../terminal/layout.js";

export function traceLines({ id, project, time, stages }: OutputOf<"trace">): string[] {
  return [
    `${id}, in project ${project}, at ${time}.`,
    ...stages.flatMap(({ stage, status, count = 0, note, candidates }) => [
      "",
      status === "ran" ? `${stage}: ${counted({ entries: count })}` : `${stage}: skipped. ${note}`,
      ...table(
        candidates.slice(0, 10).map((one) => [one.score.toFixed(3), one.id, excerpt(one.text, 60)]),
        "  ",
      ),
    ]),
  ];
}

export function evaluationLines(evaluated: OutputOf<"eval">): string[] {
  const { id, limit, recall, questions, byKind, characters, medianMs, p95Ms, skipped, misses } =
    evaluated;
  return [
    `recall@${limit} is ${recall.toFixed(1)}% over ${counted({ questions })}, ${methodOf(evaluated)}.`,
    ...table(
      Object.entries(byKind).map(([kind, own]) => [
        kind,
        `${own.recall.toFixed(1)}%`,
        counted({ questions: own.questions }),
      ]),
      "  ",
    ),
    `A question took ${medianMs} ms, or ${p95Ms} at p95, and returned ${counted({ characters })}.`,
    ...skipped.map((note) => `A stage was skipped: ${note}`),
    ...(misses.length > 0 ? ["", "The first that fell short:"] : []),
    ...misses
      .slice(0, 5)
      .map(
        ({ query, missing }) =>
          `  ${excerpt(query, 70)} (${missing.length > 0 ? `lacks ${excerpt(missing.join(", "), 40)}` : "should find nothing"})`,
      ),
    "",
    `The receipt is ${id}. To compare: keelson evals`,
  ];
}

export function receiptListLines({ receipts }: OutputOf<"evals">, project: string): string[] {
  if (receipts.length === 0)
    return [`Project ${project} has none. Make one with: keelson eval CASES`];
  return table(
    receipts.map((one) => [
      one.id,
      localDay(one.time),
      one.file,
      `recall@${one.limit} ${one.recall.toFixed(1)}%`,
      `p95 ${one.p95Ms} ms`,
      methodOf(one),
    ]),
  );
}

function methodOf({ embedder, reranker, ignoring }: OutputOf<"evals">["receipts"][number]): string {
  const models = [embedder, reranker].filter(Boolean).join(" and ");
  return `${models ? `with ${models}` : "with no model"}${ignoring.length > 0 ? `, without ${ignoring.join(", ")}` : ""}`;
}
