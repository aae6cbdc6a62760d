import type { OutputOf } from "@keelson/runtime";
import { formatNumber, formatTable } from "../terminal/layout.js";

type Row = OutputOf<"usage">["rows"][number];

const COUNTS: readonly (readonly [heading: string, read: (row: Row) => number | undefined])[] = [
  ["requests", (row) => row.requests],
  ["tokens in", (row) => row.inputTokens],
  ["cache read", (row) => row.cacheReadTokens],
  ["cache write", (row) => row.cacheWriteTokens],
  ["compaction in", (row) => row.compactionInputTokens],
  ["tokens out", (row) => row.outputTokens],
  ["reasoning", (row) => row.reasoningTokens],
  ["compaction out", (row) => row.compactionOutputTokens],
];

const ESTIMATE_NOTE =
  "Estimated: a count or a price was assumed. If it is the cache's, add cacheRead and cacheWrite to the model's prices in config.yaml.";

function formatSpend({ spend, unpriced, estimated }: Row): string {
  const notes = [unpriced && `${unpriced} not priced`, estimated && `${estimated} estimated`];
  const said = notes.filter(Boolean).join(", ");
  return `${spend.toFixed(4)}${said && ` (${said})`}`;
}

/** A table of usage, with a column for each kind of token that some row has. */
export function formatUsage(rows: readonly Row[]) {
  const counts = COUNTS.filter(([, read]) => rows.some((row) => read(row) !== undefined));
  const table = formatTable([
    ["key", "end user", "model", ...counts.map(([heading]) => heading), "spend"],
    ...rows.map((row) => [
      ...[row.key, row.endUser, row.model].map((name) => name || "-"),
      ...counts.map(([, read]) => formatNumber(read(row) ?? 0)),
      formatSpend(row),
    ]),
  ]);
  return rows.some(({ estimated }) => estimated) ? [table, "", ESTIMATE_NOTE] : table;
}
