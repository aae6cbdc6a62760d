import type { z } from "zod";
import { OWNER } from "../access/caller.js";
import { parse } from "../input/parse.js";
import type { Operation } from "./define-operation.js";

export type OwnerMethods<Operations extends Record<string, Operation>> = {
  readonly [Name in keyof Operations]: (
    input?: z.input<Operations[Name]["input"]>,
  ) => Promise<z.output<Operations[Name]["output"]>>;
};

/** For a package that is opened alone. It has no caller but the owner, so there is nothing to authorise. */
export function ownerMethods<Services, Operations extends Record<string, Operation<Services>>>(
  operations: Operations,
  services: Services,
): OwnerMethods<Operations> {
  const context = { ...services, caller: OWNER, signal: new AbortController().signal };
  const methods = Object.entries(operations).map(([name, { run, input }]) => [
    name,
    async (given = {}) => run(context, parse(input, given)),
  ]);
  return Object.fromEntries(methods);
}
