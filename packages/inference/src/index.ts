export type { ChatEngine, ChatMessage, ChatReply, ChatRequest } from "./chat-engine.js";
export type { Embedder, Preparation, Reranker } from "./embedder.js";
export { type LocalModelOptions, localEmbedder, localReranker } from "./local/local-models.js";
export type { OpenAiEngineOptions } from "./openai/endpoint.js";
export { type OpenAiEmbedderOptions, openAiEmbedder } from "./openai/openai-embedder.js";
export { openAiEngine } from "./openai/openai-engine.js";
export { OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export {
  type ScriptedReply,
  type ScriptedTurn,
  scriptedEngine,
} from "./scripted/scripted-engine.js";
