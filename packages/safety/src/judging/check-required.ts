import type { ToolArguments } from "@keelson/core-contracts";
import type { Rule } from "../policy/policy.js";
import type { PolicyFindings } from "./examination.js";

/** Denies a call that lacks a required argument. One that a cap adds up is required too: a refund with no amount may be for everything. */
export function checkRequired(
  { objections }: PolicyFindings,
  { id: rule, required = [], caps = [] }: Rule,
  args: ToolArguments | undefined,
): void {
  for (const argument of [...required, ...caps.map(({ sum }) => sum)])
    if (!isPresent(args, argument.split(".")))
      objections.push({ verdict: "deny", reason: "argument_missing", rule, argument });
}

/** Each item of a list must have the value. A name must have its exact case, since the tool may not read another. */
function isPresent(value: unknown, path: readonly string[]): boolean {
  if (Array.isArray(value)) return value.length > 0 && value.every((one) => isPresent(one, path));
  if (typeof value !== "object" || value === null)
    return path.length === 0 && String(value ?? "").trim() !== "";
  const [name, ...rest] = path;
  if (name === undefined) return Object.keys(value).length > 0;
  return Object.entries(value).some(
    ([key, one]) => (name === "*" || key === name) && isPresent(one, rest),
  );
}
