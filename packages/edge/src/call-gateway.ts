import {
  defineFaults,
  getErrorCode,
  getErrorMessage,
  parseJsonObject,
  readReplyText,
} from "@keelson/core-contracts";

const edgeFault = defineFaults({
  gateway_unreachable: "unavailable",
  key_refused: "unauthenticated",
  /** Sending the same input again will not help. */
  input_refused: "invalid",
  gateway_unnamed: "misconfigured",
});

export interface GatewayAccess {
  /** The gateway's URL, such as `http://127.0.0.1:7411`. */
  readonly url?: string;
  readonly key?: string;
}

const TIMEOUT_MS = 30_000;
const MAX_REPLY_BYTES = 64 * 1024 * 1024;

/** Calls one of the gateway's operations. */
export async function callGateway<Output>(
  { url, key }: GatewayAccess,
  path: string,
  body: string,
  signal?: AbortSignal,
): Promise<Output> {
  if (!url || !key)
    throw edgeFault("gateway_unnamed", "Forwarding needs the gateway's URL and a key.");
  const timeout = AbortSignal.timeout(TIMEOUT_MS);
  const limited = signal ? AbortSignal.any([signal, timeout]) : timeout;
  const { status, text } = await fetch(`${url.replace(/(\/v1)?\/*$/, "")}/v1/${path}`, {
    method: "POST",
    headers: { authorization: `Bearer ${key}`, "content-type": "application/json" },
    body,
    redirect: "error",
    signal: limited,
  })
    .then(async (response) => ({
      status: response.status,
      text: await readReplyText(response, MAX_REPLY_BYTES, limited),
    }))
    .catch((cause) => {
      throw edgeFault(
        "gateway_unreachable",
        `The gateway cannot be reached (${getErrorCode(cause.cause) ?? (timeout.aborted ? "timed out" : "check its URL")}).`,
        { cause },
      );
    });

  // A captive portal answers too, so only a reply in Keelson's own format counts as an acceptance or a refusal.
  const answer = parseJsonObject(text);
  if (status === 200 && answer && (answer.events ?? answer.requests)) return answer as Output;
  const detail = getErrorMessage(answer?.detail ?? `The gateway answered ${status}.`);
  if (answer?.code === "scope_denied" || (answer?.code && [400, 409, 413].includes(status)))
    throw edgeFault("input_refused", detail);
  throw edgeFault(status === 401 || status === 403 ? "key_refused" : "gateway_unreachable", detail);
}
