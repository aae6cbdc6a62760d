import { BLOCK, blackOut } from "./phrases.js";

/**
 * A document's new text, with what was blacked out of the stored one blacked out again. Nothing of
 * the redacted words is kept to compare with, so it goes by what stands around them: a line that fits
 * a masked one takes its mask, and if none does, the new lines in its place are masked whole.
 */
export function keepMasks(stored: string, fresh: string): string {
  const before = stored.split("\n");
  const lines = fresh.split("\n");
  const known = new Set(before.filter((line) => !line.includes(BLOCK)));
  const isNew = lines.map((line) => line.trim() !== "" && !known.has(line));
  const present = new Set(lines);
  const isAnchor = (line: string) => line.trim() !== "" && known.has(line) && present.has(line);
  const kept = [...lines];

  for (const [at, masked] of before.entries()) {
    if (!masked.includes(BLOCK)) continue;
    const fitting = [...lines.keys()].filter((n) => isNew[n] && fits(lines[n] ?? "", masked));
    for (const n of fitting) kept[n] = masked;
    if (fitting.length > 0) continue;

    const [above, below] = [
      before.slice(0, at).findLast(isAnchor),
      before.slice(at).find(isAnchor),
    ];
    const from = above === undefined ? 0 : lines.indexOf(above);
    const next = below === undefined ? -1 : lines.indexOf(below, from);
    for (let n = from; n < (next === -1 ? lines.length : next); n += 1) {
      const line = lines[n] ?? "";
      if (isNew[n] && kept[n] === line) kept[n] = blackOut(line, [{ start: 0, end: line.length }]);
    }
  }
  return kept.join("\n");
}

const fits = (line: string, masked: string) =>
  line.length === masked.length &&
  masked.split("").every((unit, at) => unit === BLOCK || unit === line[at]);
