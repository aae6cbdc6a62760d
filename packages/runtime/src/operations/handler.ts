import type { Operation, OperationContext } from "@keelson/core-contracts";

/** An operation, together with the services that it runs on. */
export interface Handler {
  readonly operation: Operation;
  run(context: OperationContext, input: Record<string, unknown>): Promise<Record<string, unknown>>;
}

/** Gives a package's operations the services that they declare, and no others. */
export function bindOperations<Needs>(
  operations: Record<string, Operation<Needs>>,
  services: NoInfer<Needs>,
): Handler[] {
  return Object.values(operations).map((operation) => ({
    operation,
    run: (context, input) => operation.run({ ...services, ...context }, input),
  }));
}
