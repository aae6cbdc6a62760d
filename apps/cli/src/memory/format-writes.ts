import type { OutputOf } from "@keelson/runtime";
import { formatCounts, formatNumber, type Lines } from "../terminal/layout.js";

const REMOVED = {
  credential: "credentials",
  private: "what was marked private",
  recalled: "recalled text",
};

const PLACES = {
  me: ", for all your projects",
  team: ", in .keelson-team.md. Commit that, with .gitattributes",
};

/** `done` is the past participle to report, such as "remembered". */
export function formatReceipt(
  done: string,
  receipt: Partial<OutputOf<"remember">>,
  project?: string,
): Lines {
  const {
    id,
    duplicate,
    replaced = [],
    replacedBy,
    scope,
    contradicts,
    conflicts = [],
    removed = [],
  } = receipt;
  const lead = duplicate ? `Already ${done}` : done.replace(/^./, (first) => first.toUpperCase());
  return [
    id
      ? `${lead} as ${id}${scope ? PLACES[scope] : project ? `, in project ${project}` : ""}.`
      : "That came from memory, so nothing was stored.",
    removed.length > 0 ? `Left out: ${removed.map((what) => REMOVED[what]).join(", ")}.` : [],
    replaced.map((old) => `It replaces ${old}. To take that back: keelson undo ${old}`),
    replacedBy ? `It no longer holds, since ${replacedBy} was said later.` : [],
    conflicts.map(
      (other) =>
        `It seems to contradict ${other}. If that no longer holds: keelson ${scope === "team" ? `expire ${other}` : `accept ${id} --conflicts replace`}`,
    ),
    contradicts ? `It seems to contradict ${contradicts}.` : [],
  ];
}

export function formatImport(output: OutputOf<"import">): string[] {
  const { imported, unchanged, removed, skipped, projects, warnings = [] } = output;
  const where =
    projects.length > 3
      ? formatCounts({ projects: projects.length })
      : `project ${projects.join(", ")}`;
  const reasons = Object.entries(skipped).map(([why, count]) => `${why} (${formatNumber(count)})`);
  return [
    formatCounts(imported)
      ? `Imported ${formatCounts(imported)}${projects.length > 0 ? ` into ${where}` : ""}.`
      : "Imported nothing new.",
    formatCounts(unchanged) && `Unchanged: ${formatCounts(unchanged)}.`,
    formatCounts(removed) &&
      `Gone from the folder, and no longer recalled: ${formatCounts(removed)}.`,
    reasons.length > 0 ? `Skipped: ${reasons.join("; ")}.` : "",
    ...warnings,
  ].filter(Boolean);
}
