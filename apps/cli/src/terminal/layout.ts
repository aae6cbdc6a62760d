/** Pads each column but the last to its widest cell. */
export function table(rows: readonly (readonly string[])[], indent = ""): string[] {
  const width = (column: number) => Math.max(...rows.map((row) => row[column]?.length ?? 0));
  const widths = (rows[0] ?? []).map((_, column) => width(column));
  return rows.map((row) =>
    (indent + row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join("  ")).trimEnd(),
  );
}

const MARGIN = " ".repeat(10);

/** A label in the margin, and text whose further lines keep clear of that. */
export const row = (label: string, text: string) =>
  `${label} `.padEnd(MARGIN.length) + text.replaceAll("\n", `\n${MARGIN}`);

/** One line, of at most `length` characters. */
export function excerpt(text: string, length: number): string {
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

export const figure = (count: number) => count.toLocaleString("en-US");

export const moreLines = (cursor?: string | null) =>
  cursor ? ["", `More with: --cursor ${cursor}`] : [];

/** `{ documents: 1, runs: 2 }` as "1 document, 2 runs". */
export function counted(counts: Readonly<Record<string, number>>): string {
  const one = (plural: string) => plural.replace(/ies$/, "y").replace(/s$/, "");
  return Object.entries(counts)
    .map(([plural, count]) => `${figure(count)} ${count === 1 ? one(plural) : plural}`)
    .join(", ");
}
