import { toLocalDay } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import type { Lines } from "../terminal/layout.js";
import { formatCounts, formatListing, formatTable, truncate } from "../terminal/layout.js";

export function formatTrace({ id, project, time, stages }: OutputOf<"trace">): Lines {
  return [
    `${id}, in project ${project}, at ${time}.`,
    stages.map(({ stage, status, count = 0, note, candidates }) => [
      "",
      status === "ran"
        ? `${stage}: ${formatCounts({ entries: count })}`
        : `${stage}: skipped. ${note}`,
      formatTable(
        candidates
          .slice(0, 10)
          .map((one) => [one.score.toFixed(3), one.id, truncate(one.text, 60)]),
        "  ",
      ),
    ]),
  ];
}

export function formatEvaluation(evaluated: OutputOf<"eval">): Lines {
  const { id, limit, recall, questions, byKind, characters, medianMs, p95Ms, skipped, misses } =
    evaluated;
  return [
    `recall@${limit} is ${recall.toFixed(1)}% over ${formatCounts({ questions })}, ${describeMethod(evaluated)}.`,
    formatTable(
      Object.entries(byKind).map(([kind, own]) => [
        kind,
        `${own.recall.toFixed(1)}%`,
        formatCounts({ questions: own.questions }),
      ]),
      "  ",
    ),
    `A question took ${medianMs} ms, or ${p95Ms} at p95, and returned ${formatCounts({ characters })}.`,
    skipped.map((note) => `A stage was skipped: ${note}`),
    misses.length > 0 ? ["", "The first that fell short:"] : [],
    misses
      .slice(0, 5)
      .map(
        ({ query, missing }) =>
          `  ${truncate(query, 70)} (${missing.length > 0 ? `lacks ${truncate(missing.join(", "), 40)}` : "should find nothing"})`,
      ),
    "",
    `The receipt is ${id}. To compare: keelson evals`,
  ];
}

export function formatEvaluationList({ receipts }: OutputOf<"evals">, project: string): Lines {
  return formatListing(
    receipts,
    `Project ${project} has none. Make one with: keelson eval CASES`,
    (one) => [
      one.id,
      toLocalDay(one.time),
      one.file,
      `recall@${one.limit} ${one.recall.toFixed(1)}%`,
      `p95 ${one.p95Ms} ms`,
      describeMethod(one),
    ],
  );
}

type Receipt = OutputOf<"evals">["receipts"][number];

function describeMethod({ embedder, reranker, ignoring }: Receipt): string {
  const models = [embedder, reranker].filter(Boolean).join(" and ");
  return `${models ? `with ${models}` : "with no model"}${ignoring.length > 0 ? `, without ${ignoring.join(", ")}` : ""}`;
}
