import { type Caller, isPermitted, type Operation } from "@keelson/core-contracts";
import { operations, toJsonSchema } from "@keelson/runtime";

type ToolOperation = Operation & { readonly tool: string };

const offered = operations.filter(
  (operation): operation is ToolOperation => operation.tool !== undefined,
);

export const findOperation = (tool: string) => offered.find((operation) => operation.tool === tool);

/** The tools that this caller may use, always in the same order. */
export function listTools(caller: Caller) {
  return offered
    .filter(({ permission }) => !permission || isPermitted(caller, permission))
    .map((operation) => ({
      name: operation.tool,
      description: operation.summary,
      inputSchema: toJsonSchema(operation, "input", { forModel: true }),
      outputSchema: toJsonSchema(operation, "output", { forModel: true }),
      // All four are set, because their defaults describe a destructive tool that reaches the world.
      annotations: {
        readOnlyHint: operation.effect === "read",
        destructiveHint: operation.effect === "destructive",
        idempotentHint: operation.effect === "read",
        openWorldHint: false,
      },
    }));
}
