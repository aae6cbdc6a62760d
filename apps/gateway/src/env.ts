import type { Caller } from "@keelson/core-contracts";
import type { AnsweredRequest } from "@keelson/model-proxy";

/** The variables that the middleware and the handler of one request share. */
export interface GatewayEnv {
  Variables: {
    caller: Caller;
    key: string;
    conversation?: string;
    /** The code of the fault that the request was answered with. */
    fault?: string;
    retryAfter?: number;
    answered?: AnsweredRequest;
    /** With `answered`: the project that it was journaled in. */
    project?: string;
    /** For a stream: resolves when it has ended. */
    ended?: Promise<void>;
  };
}
