import type { OutputOf } from "@keelson/runtime";
import { counted } from "../terminal/layout.js";

export function recallLines({ results, trace }: OutputOf<"recall">): string[] {
  const skipped = trace.stages
    .filter(({ status }) => status === "skipped")
    .map(({ stage }) => stage);
  const method = `Searched by full text; skipped ${skipped.join(" and ")}. --json has the trace.`;
  if (results.length === 0) return ["Nothing in this project matches.", method];

  const entries = results.flatMap(
    ({ id, kind, origin, time, ref, line, speaker, role, text }, index) => {
      const place = ref && line ? `${ref}:${line}` : ref;
      const heading = [place ?? kind, speaker ?? role, origin, time.slice(0, 10), id].filter(
        Boolean,
      );
      // The bar marks every stored line, so that none can pass for a heading with another origin.
      return [
        `${index + 1}. ${heading.join(" · ")}`,
        ...text.split("\n").map((row) => `   │ ${row}`.trimEnd()),
        "",
      ];
    },
  );
  return [...entries, method];
}

export function importLines({
  imported,
  unchanged,
  skipped,
  projects,
}: OutputOf<"import">): string[] {
  const where =
    projects.length > 3 ? counted({ projects: projects.length }) : `project ${projects.join(", ")}`;
  const reasons = Object.entries(skipped).map(([reason, count]) => `${count} ${reason}`);
  return [
    counted(imported)
      ? `Imported ${counted(imported)}${projects.length > 0 ? ` into ${where}` : ""}.`
      : "Imported nothing new.",
    counted(unchanged) && `Unchanged: ${counted(unchanged)}.`,
    reasons.length > 0 ? `Skipped: ${reasons.join(", ")}.` : "",
  ].filter(Boolean);
}
