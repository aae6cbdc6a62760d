/** How often each term occurs, as ` term:3 other:1`. One lookup needs no parsing of the rest. */
export function packCounts(terms: readonly string[]): string {
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return [...counts].map(([term, count]) => ` ${term}:${count}`).join("");
}

export function countOf(packed: string, term: string): number {
  const at = packed.indexOf(` ${term}:`);
  if (at === -1) return 0;
  const start = at + term.length + 2;
  return Number.parseInt(packed.slice(start, start + 9), 10);
}

export const termsOf = (packed: string): string[] => packed.match(/(?<= )[^:]+/g) ?? [];
