export { anthropicEngine } from "./anthropic/anthropic-engine.js";
export {
  AnthropicBlock,
  AnthropicReply,
  isAnthropicCutOff,
  readAnthropicCall,
  readAnthropicReply,
  readAnthropicUsage,
} from "./anthropic/wire.js";
export type {
  ChatEngine,
  ChatMessage,
  ChatReply,
  ChatRequest,
  EngineOptions,
} from "./chat-engine.js";
export type { Embedder, Reranker } from "./embedder.js";
export { inferenceFault } from "./faults.js";
export type { LocalModelOptions } from "./local/lazily.js";
export { type LocalEngineOptions, localEngine } from "./local/local-engine.js";
export { localEmbedder, localReranker } from "./local/local-models.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./openai/openai-embedder.js";
export { openAiEngine } from "./openai/openai-engine.js";
export { isCutOff, usageOf } from "./openai/wire.js";
export type { Provider } from "./providers/providers.js";
export {
  type Reasoned,
  type ReasoningFunction,
  type ReasoningRequest,
  reason,
} from "./reasoning/reason.js";
export { routedEngine } from "./routing/routed-engine.js";
export { type ScriptedTurn, scriptedEngine } from "./scripted/scripted-engine.js";
export type { Usage } from "./usage.js";
export { believableUsage } from "./usage.js";
