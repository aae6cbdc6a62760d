export { modelProxyPart } from "./identity/history-table.js";
export type { ModelProxy } from "./model-proxy.js";
export { createModelProxy } from "./model-proxy.js";
export type { Sent } from "./protocols/protocol.js";
export { PROTOCOLS } from "./protocols/protocols.js";
export type { AnsweredRequest, ProxyRequest, ProxyResponse, ProxySettings } from "./request.js";
