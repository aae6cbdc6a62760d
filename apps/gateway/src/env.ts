import type { Caller } from "@keelson/core-contracts";
import type { AnsweredRequest } from "@keelson/model-proxy";

/** What the stages of one request tell each other. */
export interface Env {
  Variables: {
    caller: Caller;
    key: string;
    conversation?: string;
    /** The code of the fault that it was answered with. */
    fault?: string;
    retryAfter?: number;
    answered?: AnsweredRequest;
    /** For a stream: resolves when it has ended. */
    ended?: Promise<void>;
  };
}
