import { messageOf } from "./fault.js";

/** Where a failure in the background goes if nobody has asked to hear of it. */
export const warn = (error: unknown) => process.emitWarning(messageOf(error), "KeelsonWarning");
