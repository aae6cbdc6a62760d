import { type Caller, isPermitted, type Operation } from "@keelson/core-contracts";
import { operations, toJsonSchema } from "@keelson/runtime";

type ToolOperation = Operation & { readonly tool: string };

const offered = operations.filter(
  (operation): operation is ToolOperation => operation.tool !== undefined,
);

export const findOperation = (tool: string) => offered.find((operation) => operation.tool === tool);

const inputSchemas = new WeakMap<Operation, ReturnType<typeof toJsonSchema>>();

export function getInputSchema(operation: Operation) {
  const schema =
    inputSchemas.get(operation) ?? toJsonSchema(operation, "input", { forModel: true });
  inputSchemas.set(operation, schema);
  return schema;
}

/** The tools that this caller may use, always in the same order. */
export function listTools(caller: Caller) {
  return offered
    .filter(({ permission }) => !permission || isPermitted(caller, permission))
    .map((operation) => ({
      name: operation.tool,
      description: operation.summary,
      inputSchema: getInputSchema(operation),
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
