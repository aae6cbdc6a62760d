import { sep } from "node:path";
import { z } from "zod";
import { listObjections, type Objection, type Verdict } from "./verdict.js";

/** What an allowance that lasts for one conversation covers. */
const AllowanceScope = z.enum([
  "read_host",
  "send_host",
  "read_folder",
  "write_folder",
  "read_file",
  "write_file",
  "command",
  "value",
  "source",
  "message",
  "request",
]);

/** A person's standing permission. It lifts a hold, and never a denial. */
export const Allowance = z.object({
  tool: z.string(),
  argument: z.string().optional(),
  value: z.string().optional(),
  scope: AllowanceScope.optional().describe("Without one, it is for that exact value."),
  folder: z.string().optional().describe("Where a command starts."),
  source: z
    .object({ id: z.string(), name: z.string(), author: z.string().optional() })
    .optional()
    .describe("The one message or document whose values it covers."),
});
export type Allowance = z.infer<typeof Allowance>;

/** These are about a host, a path or a message, whichever tool reaches it. */
const FOR_ANY_TOOL: readonly Allowance["scope"][] = [
  "read_host",
  "read_folder",
  "write_folder",
  "read_file",
  "write_file",
  "message",
];

export const mayCoverTool = (allowance: Allowance, tool: string) =>
  allowance.tool === tool || FOR_ANY_TOOL.includes(allowance.scope);

/** Whether an allowance that was given covers all that `needed` would. */
export function coversAllowance(given: Allowance, needed: Allowance): boolean {
  const isAlike =
    mayCoverTool(given, needed.tool) &&
    given.scope === needed.scope &&
    given.argument === needed.argument &&
    given.folder === needed.folder &&
    given.source?.id === needed.source?.id &&
    given.source?.author === needed.source?.author;
  const isFolder = given.scope === "read_folder" || given.scope === "write_folder";
  return (
    isAlike &&
    (given.value === needed.value || (isFolder && !!needed.value?.startsWith(given.value + sep)))
  );
}

/**
 * In an unattended run, an objection to the tool as a whole maps to the `unattended` objection, so
 * that its allowance covers that schedule alone.
 */
export const createAllowanceScoper = (all: readonly Objection[]) => (objection: Objection) =>
  (objection.argument === undefined && all.find(({ reason }) => reason === "unattended")) ||
  objection;

/** Lists the allowances that would keep the same call from being held again. */
export function deriveAllowances(tool: string, verdict: Verdict): Allowance[] {
  const all = listObjections(verdict);
  return all
    .map(createAllowanceScoper(all))
    .map(({ argument, value }) => ({ tool, argument, value }));
}
