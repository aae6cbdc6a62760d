import type { ToolResult } from "@keelson/core-contracts";
import { MAX_NESTING } from "@keelson/core-contracts";

const nestsPast = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => nestsPast(levels - 1, item)));

/** A result that could not be searched for credentials becomes an error that says so. */
export function withinDepth(output: ToolResult): ToolResult {
  if (!nestsPast(MAX_NESTING, output.value)) return output;
  const value = `[The call ran, but its result nests over ${MAX_NESTING} deep, and cannot be read.]`;
  return { value, isError: true };
}
