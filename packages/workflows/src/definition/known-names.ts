/** The names that a step can read. Outer names are linked, because copying them would take quadratic time. */
export interface KnownNames {
  readonly own: Set<string>;
  readonly outer?: KnownNames;
}

export const nestNames = (outer: KnownNames, ...names: string[]): KnownNames => ({
  outer,
  own: new Set(names),
});

export const hasName = ({ own, outer }: KnownNames, name: string): boolean =>
  own.has(name) || (outer !== undefined && hasName(outer, name));

/** The outermost first. */
export const listKnownNames = ({ own, outer }: KnownNames): string[] => [
  ...(outer ? listKnownNames(outer) : []),
  ...own,
];
