import type { z } from "zod";
import { OWNER } from "../access/caller.js";
import { parse } from "../input/parse.js";
import type { Operation } from "./define-operation.js";

/** One method for each operation, under the same key. */
export type OwnerMethods<Operations extends Record<string, Operation>> = {
  readonly [Name in keyof Operations]: (
    input?: z.input<Operations[Name]["input"]>,
  ) => Promise<z.output<Operations[Name]["output"]>>;
};

/**
 * Turns operations into methods that parse their input and run as the owner. This is for a package
 * that is opened without the runtime: the owner is its only caller, so nothing is authorised.
 */
export function createOwnerMethods<
  Services,
  Operations extends Record<string, Operation<Services>>,
>(operations: Operations, services: Services): OwnerMethods<Operations> {
  const context = { ...services, caller: OWNER, signal: new AbortController().signal };
  const methods = Object.entries(operations).map(([name, { run, input }]) => [
    name,
    async (given = {}) => run(context, parse(input, given)),
  ]);
  return Object.fromEntries(methods);
}
