export { anthropicEngine } from "./anthropic/anthropic-engine.js";
export {
  type ChatEngine,
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
  type EngineOptions,
  Usage,
} from "./chat-engine.js";
export type { Embedder, Preparation, Reranker } from "./embedder.js";
export type { LocalModelOptions } from "./local/lazily.js";
export { type LocalEngineOptions, localEngine } from "./local/local-engine.js";
export { localEmbedder, localReranker } from "./local/local-models.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./openai/openai-embedder.js";
export { openAiEngine } from "./openai/openai-engine.js";
export { OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export { type Json, readJson, writeJson } from "./protocols/json.js";
export type { Proposal, Protocol, Review, Sent, Turn } from "./protocols/protocol.js";
export { PROTOCOLS } from "./protocols/protocols.js";
export { readEvents } from "./protocols/read-events.js";
export { toolChoicesIn } from "./protocols/tool-choices.js";
export type { Answer } from "./providers/attempt.js";
export { ANTHROPIC_HEADERS } from "./providers/json-route.js";
export { createProviders, type Provider, type Providers } from "./providers/providers.js";
export { asBody } from "./providers/send.js";
export {
  type Reasoned,
  type ReasoningFunction,
  type ReasoningRequest,
  reason,
} from "./reasoning/reason.js";
export {
  Api,
  type Conditions,
  ModelFacts,
  modelAt,
  type Need,
  Plan,
  planRoutes,
  type Route,
  tokensIn,
} from "./routing/plan.js";
export { type RoutedEngine, routedEngine } from "./routing/routed-engine.js";
export {
  type ScriptedReply,
  type ScriptedTurn,
  scriptedEngine,
} from "./scripted/scripted-engine.js";
