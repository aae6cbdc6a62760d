// The ports.

// Models on a server.
export { anthropicEngine } from "./anthropic/anthropic-engine.js";
export type {
  ChatEngine,
  ChatMessage,
  ChatReply,
  ChatRequest,
  EngineOptions,
} from "./chat-engine.js";
export type { Embedder, PrepareOptions, Reranker } from "./embedder.js";
// Models in this process, and a scripted one for tests.
export type { LocalModelOptions } from "./local/lazy-model.js";
export { type LocalEngineOptions, localEngine } from "./local/local-engine.js";
export { localEmbedder, localReranker } from "./local/local-models.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./openai/openai-embedder.js";
export { openAiEngine } from "./openai/openai-engine.js";
// Forwarding requests in a provider's own protocol, as a proxy does.
export { OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export { ANTHROPIC_HEADERS } from "./providers/json-route.js";
export { createProviders, type Provider, type Providers } from "./providers/providers.js";
export type { ProviderResponse } from "./providers/send-once.js";
export { toResponseBody } from "./providers/send-with-retries.js";
// Asking for proposals of a known shape.
export {
  type Reasoned,
  type ReasoningFunction,
  type ReasoningRequest,
  reason,
} from "./reasoning/reason.js";
// Routing and fallback.
export {
  estimateRequestTokens,
  ModelApi,
  ModelFacts,
  type Route,
  RoutePlan,
  type RouteRequirements,
  resolveModel,
} from "./routing/plan.js";
export { type RoutedEngine, routedEngine } from "./routing/routed-engine.js";
export { type ScriptedTurn, scriptedEngine } from "./scripted/scripted-engine.js";
export { Usage } from "./usage.js";
export { inferenceFault } from "./faults.js";
export { isCutOff } from "./openai/wire.js";
export { readOpenAiUsage } from "./openai/wire.js";
export { AnthropicBlock } from "./anthropic/wire.js";
export { AnthropicReply } from "./anthropic/wire.js";
export { isAnthropicCutOff } from "./anthropic/wire.js";
export { readAnthropicCall } from "./anthropic/wire.js";
export { readAnthropicReply } from "./anthropic/wire.js";
export { readAnthropicUsage } from "./anthropic/wire.js";
export { parseUsage } from "./usage.js";
export { type Json, readJson, writeJson } from "./json.js";
