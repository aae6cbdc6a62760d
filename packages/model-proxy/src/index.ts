// The proxy on a database of its own.
export {
  type EmbeddedModelProxy,
  type ModelProxyOptions,
  openModelProxy,
} from "./open-model-proxy.js";

// The proxy on stores that a host has opened.
export { modelProxyPart } from "./store-part.js";
export { createModelProxy, type ModelProxy } from "./model-proxy.js";

// Requests and responses.
export type { ServerSentEvent } from "./protocols/protocol.js";
export { PROTOCOLS } from "./protocols/protocols.js";
export type { AnsweredRequest, ProxyRequest, ProxyResponse, ProxySettings } from "./request.js";
