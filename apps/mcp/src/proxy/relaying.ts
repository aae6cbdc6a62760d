import type { RequestHandlerExtra } from "@modelcontextprotocol/sdk/shared/protocol.js";
import type {
  Progress,
  ServerNotification,
  ServerRequest,
} from "@modelcontextprotocol/sdk/types.js";

export type ClientRequest = RequestHandlerExtra<ServerRequest, ServerNotification>;

/** What ties a request to a server to the client's request that it is made for. */
export interface Relaying {
  readonly signal: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
  readonly warn: (message: string) => void;
}

export function relayingFor(
  { signal, _meta, sendNotification }: ClientRequest,
  warn: Relaying["warn"],
): Relaying {
  const progressToken = _meta?.progressToken;
  if (progressToken === undefined) return { signal, warn };
  const onProgress = (progress: Progress) =>
    void sendNotification({
      method: "notifications/progress",
      params: { ...progress, progressToken },
    }).catch(() => {});
  return { signal, warn, onProgress };
}
