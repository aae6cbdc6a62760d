export { dataIn, historyOperations } from "@keelson/answering";
export { defineTool, type McpServer, type McpServerConfig, signIn } from "@keelson/capabilities";
export type { Approve } from "@keelson/checkpoint";
export { type Caller, Fault } from "@keelson/core-contracts";
export type { Credential } from "@keelson/entity-graph";
export {
  type Answered,
  defineWorkflow,
  type Exchange,
  parseWorkflow,
  type Relayed,
  replayRuns,
  step,
  type Workflow,
  type WorkflowStep,
} from "@keelson/execution";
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
export { defineJob } from "@keelson/jobs";
export { isHidden, memoryOperations, recordsIn } from "@keelson/memory";
export { definePolicy, parsePolicy } from "@keelson/safety";
export type { KeelsonConfig } from "./config/config.js";
export type { Environment } from "./config/config-file.js";
export { chooseEmbeddings } from "./config/embeddings.js";
export { readManifest } from "./config/history.js";
export { homeOf, openHome } from "./config/home.js";
export { type LoadOptions, loadConfig } from "./config/load-config.js";
export { readPolicy } from "./config/policy-file.js";
export { tokenFileOf } from "./config/servers.js";
export { readWorkflow } from "./config/workflow-file.js";
export { createKeelson, type Keelson, type Methods } from "./keelson.js";
export {
  type Catalogue,
  catalogue,
  type InputOf,
  type OutputOf,
  operations,
} from "./operations/catalogue.js";
export { jsonSchemaOf, type ObjectSchema } from "./operations/json-schema.js";
export { readExclusions, setExcluded } from "./workplace/exclusions.js";
