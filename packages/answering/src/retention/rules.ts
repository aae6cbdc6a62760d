import { AppId, Name, OWN_APP, ProjectName } from "@keelson/core-contracts";
import { z } from "zod";
import { parseJournalType } from "../reporting/reported-event.js";

/** Says whether events of a type are kept, or are erased or archived after some days. */
export const RetentionRule = z
  .strictObject({
    type: Name.regex(/^[\w.:-]*\*?$/, "must be a type, or the start of some followed by *"),
    app: AppId.optional(),
    project: ProjectName.optional(),
    days: z.number().min(0).max(100_000).optional(),
    action: z.enum(["erase", "archive", "keep"]),
  })
  .refine(({ days, action }) => (days === undefined) === (action === "keep"), {
    path: ["days"],
    error: "must be given for erase and archive, and not for keep",
  })
  .refine(({ app, type }) => !app || !/^core\.(transcript|runtime)/.test(type), {
    path: ["app"],
    error: "cannot choose among messages. Leave it out, or name a project",
  });
export type RetentionRule = z.output<typeof RetentionRule>;

/**
 * Finds the first rule that matches. A stored message has no app, whoever reported it, so only a
 * rule that names no app can match one.
 */
export function findRetentionRule(
  rules: readonly RetentionRule[],
  stored: { project: string; type: string },
) {
  const { app = stored.type.startsWith("core.") ? undefined : OWN_APP, type } = parseJournalType(
    stored.type,
  );
  return rules.find(
    (rule) =>
      (rule.type.endsWith("*") ? type.startsWith(rule.type.slice(0, -1)) : type === rule.type) &&
      (rule.app ?? app) === app &&
      (rule.project ?? stored.project) === stored.project,
  );
}
