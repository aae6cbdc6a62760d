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
export type { Environment } from "./config/config-file.js";
export { chooseEmbeddings } from "./config/embeddings.js";
export { readManifest } from "./config/history.js";
export { homeOf, openHome } from "./config/home.js";
export { readPolicy } from "./config/policy-file.js";
export { replaceFile } from "./config/replace-file.js";
export { tokenFileOf } from "./config/servers.js";
export { readWorkflow } from "./config/workflow-file.js";
export { replayRuns } from "./gate/replay-runs.js";
export { type Catalogue, catalogue, operations } from "./operations/catalogue.js";
export type { ObjectSchema } from "./operations/json-schema.js";
export { jsonSchemaOf } from "./operations/json-schema.js";
export { readExclusions, setExcluded } from "./workplace/exclusions.js";
