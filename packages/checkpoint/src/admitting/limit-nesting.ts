import type { ToolResult } from "@keelson/core-contracts";
import { MAX_NESTING } from "@keelson/core-contracts";

const isNestedDeeper = (levels: number, value: unknown): boolean =>
  typeof value === "object" &&
  value !== null &&
  (levels === 0 || Object.values(value).some((item) => isNestedDeeper(levels - 1, item)));

/** Replaces a result with an error if it nests too deep to be searched for credentials. */
export function limitNesting(output: ToolResult): ToolResult {
  if (!isNestedDeeper(MAX_NESTING, output.value)) return output;
  const value = `[The call ran, but its result nests over ${MAX_NESTING} deep, and cannot be read.]`;
  return { value, isError: true };
}
