import { getErrorMessage } from "./fault.js";

/** Emits an error as a process warning. It is the default handler for failures in background work. */
export const warn = (error: unknown) =>
  process.emitWarning(getErrorMessage(error), "KeelsonWarning");
