import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type {
  Progress,
  ServerNotification,
  ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";

export type ClientRequest = RequestHandlerExtra<ServerRequest, ServerNotification>;

/**
 * Ties a request sent to a server to the client's request that caused it, for cancellation and
 * progress.
 */
export interface RelayOptions {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly warn: (message: string) => void;
}

export function createRelayOptions(
  { signal, _meta, sendNotification }: ClientRequest,
  warn: RelayOptions["warn"],
): RelayOptions {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { signal, warn };
  const onProgress = (progress: Progress) =>
    void sendNotification({
      method: "notifications/progress",
      params: { ...progress, progressToken },
    }).catch(() => {});
  return { signal, warn, onProgress };
}
