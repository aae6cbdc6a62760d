export const NOTICE = "<!-- Written by `npm run reference`. Edit the declarations instead. -->";

/** @param {string[][]} rows The first is the heading. */
export const table = ([heading = [], ...rows]) =>
  [heading, heading.map(() => "---"), ...rows].map(
    (row) => `| ${row.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`,
  );
