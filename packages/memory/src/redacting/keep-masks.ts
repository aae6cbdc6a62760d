import { BLOCK } from "./phrases.js";

/**
 * A document's new text, with what was blacked out of the stored one blacked out again. Nothing of
 * the redacted words is kept to compare with, so each masked line must still be there, and be the
 * only new line that fits it. Undefined if not, since the words could then be anywhere.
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

function matchesMask(line: string, masked: string): boolean {
  let at = 0;
  while (at < masked.length && (masked[at] === BLOCK || masked[at] === line[at])) at += 1;
  return at === masked.length && at === line.length;
}
