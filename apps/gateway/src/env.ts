import type { Caller } from "@keelson/core-contracts";
import type { Answered } from "@keelson/runtime/internal";

/** What the stages of one request tell each other. */
export interface Env {
  Variables: {
    caller: Caller;
    key: string;
    conversation?: string;
    /** The code of the fault that it was answered with. */
    fault?: string;
    retryAfter?: number;
    answered?: Answered;
    /** For a stream: resolves when it has ended. */
    ended?: Promise<void>;
  };
}
