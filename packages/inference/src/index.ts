export type { ChatEngine, ChatMessage, ChatReply, ChatRequest } from "./chat-engine.js";
export { type OpenAiEngineOptions, openAiEngine } from "./openai/openai-engine.js";
export { OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export {
  type ScriptedReply,
  type ScriptedTurn,
  scriptedEngine,
} from "./scripted/scripted-engine.js";
