/**
 * Whether a text matches a pattern in which `*` is any run of characters that `barred` does not
 * match. It never backtracks, so no text makes it slow.
 */
export function matchesWildcard(pattern: string, text: string, barred?: RegExp): boolean {
  const [first = "", ...rest] = pattern.split("*");
  if (rest.length === 0) return pattern === text;
  if (!text.startsWith(first)) return false;

  let from = first.length;
  return rest.every((piece, index) => {
    const isLast = index === rest.length - 1;
    const at = isLast ? text.length - piece.length : text.indexOf(piece, from);
    const fits = at >= from && text.startsWith(piece, at) && !barred?.test(text.slice(from, at));
    from = at + piece.length;
    return fits;
  });
}
