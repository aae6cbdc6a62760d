/** The names that a step can use. Those around it are not copied, which would take the square of a long workflow's time. */
export interface Known {
  readonly own: Set<string>;
  readonly around?: Known;
}

export const inside = (around: Known, ...names: string[]): Known => ({
  around,
  own: new Set(names),
});

export const knows = ({ own, around }: Known, name: string): boolean =>
  own.has(name) || (around !== undefined && knows(around, name));

/** The outermost first. */
export const allOf = ({ own, around }: Known): string[] => [
  ...(around ? allOf(around) : []),
  ...own,
];
