import type { z } from "zod";
import { explainDeadTool } from "./dead-rules.js";
import { createToolMatcher, type ParsedPolicyDefinition, type ToolRule } from "./definition.js";
import { readPreset } from "./extend.js";

type Report = (path: string[], message: string) => void;

/** The keys that could permit something, or that apply to results, and so are not for a project's entry. */
const NOT_IN_PROJECTS = ["trusted", "cacheSeconds", "idempotent", "infer", "replace"] as const;

/** Finds the mistakes that only show beside the rest of the policy. */
export function checkEntries(definition: ParsedPolicyDefinition, context: z.RefinementCtx): void {
  const { extends: preset, loosen, tools, projects = {} } = definition;
  const report: Report = (path, message) => context.addIssue({ code: "custom", path, message });
  const lookups = [tools, preset ? readPreset(preset).tools : {}].flatMap((entries) =>
    Object.keys(entries).filter((name) => entries[name]?.trusted?.length),
  );

  const needsPreset = "is only for a policy that has extends, such as extends: coding";
  if (loosen && !preset) report(["loosen"], needsPreset);
  for (const [tool, entry] of Object.entries(tools)) {
    checkEntry(["tools"], tool, entry, lookups, report);
    if (entry.replace && !preset) report(["tools", tool, "replace"], needsPreset);
  }

  for (const [project, own] of Object.entries(projects)) {
    const place = ["projects", project, "tools"];
    for (const [tool, entry] of Object.entries(own.tools)) {
      checkEntry(place, tool, entry, lookups, report);
      const stray =
        NOT_IN_PROJECTS.find((key) => entry[key] !== undefined) ??
        (entry.results === "admit" ? undefined : "results");
      if (stray)
        report(
          [...place, tool, stray],
          "is not for a project, whose entries can only restrict calls. Put it under the file's own tools",
        );
    }
  }
}

function checkEntry(
  place: readonly string[],
  tool: string,
  entry: ToolRule,
  lookups: readonly string[],
  report: Report,
) {
  const isLookup = (source: string) =>
    lookups.some(
      (glob) =>
        [source, source.split(".")[0] ?? ""].some((name) => createToolMatcher(glob)(name)) ||
        source.startsWith(`${glob}.`),
    );

  const mistake = explainDeadTool(tool);
  if (mistake) report([...place, tool], mistake);
  for (const [name, { from }] of Object.entries(entry.arguments ?? {})) {
    const stray = typeof from === "object" && from.find((one) => one !== "user" && !isLookup(one));
    if (stray)
      report(
        [...place, tool, "arguments", name, "from"],
        `names ${stray}, which is neither user nor a tool with trusted fields`,
      );
  }
}
