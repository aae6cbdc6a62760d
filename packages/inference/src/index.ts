// The ports.
export type {
  ChatEngine,
  ChatMessage,
  ChatReply,
  ChatRequest,
  EngineOptions,
} from "./chat-engine.js";
export type { Embedder, PrepareOptions, Reranker } from "./embedder.js";
export { inferenceFault } from "./faults.js";
export { addTokenCounts, buildTokenCounts, TokenCounts, Usage } from "./usage.js";

// Models on a server.
export { anthropicEngine } from "./anthropic/anthropic-engine.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./openai/openai-embedder.js";
export { openAiEngine } from "./openai/openai-engine.js";

// Models in this process, and a scripted one for tests.
export type { LocalModelOptions } from "./local/lazy-model.js";
export { type LocalEngineOptions, localEngine } from "./local/local-engine.js";
export { localEmbedder, localReranker } from "./local/local-models.js";
export { type ScriptedTurn, scriptedEngine } from "./scripted/scripted-engine.js";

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

// Asking for proposals of a known shape.
export {
  type Reasoned,
  type ReasoningFunction,
  type ReasoningRequest,
  reason,
} from "./reasoning/reason.js";

// Forwarding requests in a provider's own protocol, as a proxy does.
export { ANTHROPIC_HEADERS } from "./providers/json-route.js";
export { createProviders, type Provider, type Providers } from "./providers/providers.js";
export type { ProviderResponse } from "./providers/send-once.js";
export { toResponseBody } from "./providers/send-with-retries.js";

// Reading the providers' wire formats.
export { readAnthropicUsage } from "./anthropic/usage.js";
export {
  AnthropicBlock,
  AnthropicReply,
  isAnthropicCutOff,
  readAnthropicCall,
  readAnthropicReply,
} from "./anthropic/wire.js";
export { type Json, readJson, writeJson } from "./json.js";
export { readOpenAiUsage } from "./openai/usage.js";
export { isCutOff, OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export { parseUsage } from "./usage.js";
