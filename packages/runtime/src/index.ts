// Starting Keelson, and calling its operations.

export { type Caller, Fault, type FaultKind, type Origin, OWNER } from "@keelson/core-contracts";
export type { Credential } from "@keelson/entity-graph";
export type { Item, Profile, RecallResult } from "@keelson/memory";
export type { KeelsonConfig } from "./config/config.js";
export { type LoadOptions, loadConfig } from "./config/load-config.js";
export { createKeelson, type Keelson, type Methods } from "./keelson.js";
export type { InputOf, OutputOf } from "./operations/catalogue.js";

// Tools, the policy, and the checkpoint under a loop of your own.

export { defineTool, type McpServerConfig, type ToolContext } from "@keelson/capabilities";
export type { Approve, Conversation, Held, Policy, Verdict } from "@keelson/checkpoint";
export type { ToolCall, ToolResult } from "@keelson/core-contracts";
export { definePolicy, type Judgement, parsePolicy } from "@keelson/safety";
export type { ConversationOptions } from "./gate/gate.js";

// Models.

export {
  anthropicEngine,
  type ChatEngine,
  type ChatMessage,
  type ChatReply,
  type ChatRequest,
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

// Workflows.

export {
  defineWorkflow,
  parseWorkflow,
  step,
  type Workflow,
  type WorkflowStep,
} from "@keelson/workflows";

// Your own events, followers and jobs.

export { defineEvent } from "@keelson/core-contracts";
export type { Transaction } from "@keelson/database";
export {
  draft,
  type Follower,
  type JournalEvent,
  type Projection,
  payloadOf,
} from "@keelson/event-store";
export { defineJob, type JobContext } from "@keelson/jobs";

// For a host: `keelson.host`, and the operations to project onto a protocol.

export type { HostApi } from "./keelson.js";
export { type Catalogue, catalogue, operations } from "./operations/catalogue.js";
export { applyEndUser, takesEndUser } from "./operations/end-user.js";
export { type ObjectSchema, toJsonSchema } from "./operations/json-schema.js";

// For a host: the files in the home folder, and those that a user names.

export type { Environment } from "./config/config-file.js";
export { readManifest, readWorkflow } from "./config/definition-files.js";
export { chooseEmbeddings } from "./config/embeddings.js";
export { openHome, resolveHome } from "./config/home.js";
export { readPolicy } from "./config/policy-file.js";
export { replaceFile } from "./config/replace-file.js";
export { resolveTokenFile } from "./config/servers.js";
export { replayRuns } from "./gate/replay-runs.js";
export { readExclusions, setExcluded } from "./workplace/exclusions.js";
