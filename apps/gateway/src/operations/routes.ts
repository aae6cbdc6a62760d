import type { Operation } from "@keelson/core-contracts";
import { operations } from "@keelson/runtime";

/** Every operation that may cross a network. Each is a POST with a JSON body. */
export const routes: { operation: Operation; path: string }[] = operations
  .filter(({ local }) => !local)
  .map((operation) => ({ operation, path: `/v1/${operation.name.replaceAll("_", "/")}` }));
