/** A line of output, or a list of lines nested to any depth. An empty list prints nothing. */
export type Lines = string | readonly Lines[];

export const flattenLines = (lines: Lines): string[] =>
  typeof lines === "string" ? [lines] : lines.flatMap(flattenLines);

/** Pads each column but the last to its widest cell. */
export function formatTable(rows: readonly (readonly string[])[], indent = ""): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) =>
    (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd(),
  );
}

/** A table with a row for each item, or `whenEmpty` if there are none. */
export const formatListing = <Item>(
  items: readonly Item[],
  whenEmpty: string,
  toCells: (item: Item) => string[],
): Lines => (items.length === 0 ? whenEmpty : formatTable(items.map(toCells)));

const MARGIN = " ".repeat(10);

/** Puts a label in the left margin, and indents every line of the text past the margin. */
export const formatRow = (label: string, text: string) =>
  `${label} `.padEnd(MARGIN.length) + text.replaceAll("\n", `\n${MARGIN}`);

/** A row for each label that has any text. */
export const formatRows = (rows: Record<string, string | false | undefined>) =>
  Object.entries(rows).flatMap(([label, text]) => (text ? formatRow(label, text) : []));

/** Collapses text to one line of at most `length` characters. */
export function truncate(text: string, length: number): string {
  const characters = [
    ...text
      .slice(0, length * 8)
      .replace(/\s+/g, " ")
      .trim(),
  ];
  return characters.length > length
    ? `${characters.slice(0, length - 1).join("")}…`
    : characters.join("");
}

export const formatNumber = (count: number) => count.toLocaleString("en-US");

export const formatCursorHint = (cursor?: string | null) =>
  cursor ? ["", `More with: --cursor ${cursor}`] : [];

/** `{ documents: 1, runs: 2 }` as "1 document, 2 runs". */
export function formatCounts(counts: Readonly<Record<string, number>>): string {
  const one = (plural: string) => plural.replace(/ies$/, "y").replace(/s$/, "");
  return Object.entries(counts)
    .map(([plural, count]) => `${formatNumber(count)} ${count === 1 ? one(plural) : plural}`)
    .join(", ");
}
