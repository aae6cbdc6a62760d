export type { ToolContext } from "@keelson/capabilities";
export { defineTool, type McpServerConfig } from "@keelson/capabilities";
export type { Approve, Conversation, Held, Policy, Verdict } from "@keelson/checkpoint";
export type { FaultKind, Origin, ToolCall, ToolResult } from "@keelson/core-contracts";
export { type Caller, defineEvent, Fault, OWNER } from "@keelson/core-contracts";
export type { Transaction } from "@keelson/database";
export type { Credential } from "@keelson/entity-graph";
export {
  draft,
  type Follower,
  type JournalEvent,
  type Projection,
  payloadOf,
} from "@keelson/event-store";
export type { ChatMessage, ChatReply, ChatRequest } from "@keelson/inference";
export {
  anthropicEngine,
  type ChatEngine,
  type Embedder,
  localEmbedder,
  localEngine,
  localReranker,
  openAiEmbedder,
  openAiEngine,
  type Provider,
  type Reranker,
  scriptedEngine,
} from "@keelson/inference";
export type { JobContext } from "@keelson/jobs";
export { defineJob } from "@keelson/jobs";
export type { Item, RecallResult } from "@keelson/memory";
export type { Judgement } from "@keelson/safety";
export { definePolicy, parsePolicy } from "@keelson/safety";
export {
  defineWorkflow,
  parseWorkflow,
  step,
  type Workflow,
  type WorkflowStep,
} from "@keelson/workflows";
export type { KeelsonConfig } from "./config/config.js";
export { type LoadOptions, loadConfig } from "./config/load-config.js";
export type { ConversationOptions } from "./gate/gate.js";
export { createKeelson, type Keelson, type Methods } from "./keelson.js";
export type { InputOf, OutputOf } from "./operations/catalogue.js";
