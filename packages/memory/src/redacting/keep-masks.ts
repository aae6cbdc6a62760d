import { BLOCK } from "./phrases.js";

/**
 * Applies the stored text's redactions to a document's new text. The redacted words are not kept,
 * so each masked line must still be present, and be the only new line that matches its mask.
 * Otherwise the words could be anywhere, and this returns undefined.
 */
export function keepMasks(stored: string, fresh: string): string | undefined {
  const before = stored.split("\n");
  const lines = fresh.split("\n");
  const known = new Set(before.filter((line) => !line.includes(BLOCK)));
  const isNew = (line: string) => !known.has(line);
  const moved = new Map<string, number>();
  for (const [at, masked] of before.entries()) {
    if (!masked.includes(BLOCK)) continue;
    const line = lines[at] ?? "";
    if (isNew(line) && matchesMask(line, masked)) lines[at] = masked;
    else moved.set(masked, (moved.get(masked) ?? 0) + 1);
  }

  const unplaced = new Map<number, number[]>();
  for (const [at, line] of lines.entries()) {
    if (!isNew(line) || line === before[at]) continue;
    if (!unplaced.get(line.length)?.push(at)) unplaced.set(line.length, [at]);
  }
  for (const [masked, count] of moved) {
    const fitting = (unplaced.get(masked.length) ?? []).filter((at) =>
      matchesMask(lines[at] ?? "", masked),
    );
    if (fitting.length !== count) return undefined;
    for (const at of fitting) lines[at] = masked;
  }
  return lines.join("\n");
}

export function matchesMask(line: string, masked: string): boolean {
  let at = 0;
  while (at < masked.length && (masked[at] === BLOCK || masked[at] === line[at])) at += 1;
  return at === masked.length && at === line.length;
}
