// For Keelson's other packages. What is not in the index may change in any release.

export { dataIn, historyOperations } from "@keelson/answering";
export { type McpServer, signIn } from "@keelson/capabilities";
export { isHidden, memoryOperations, recordsIn } from "@keelson/memory";
export type { Environment } from "./config/config-file.js";
export { chooseEmbeddings } from "./config/embeddings.js";
export { readManifest } from "./config/history.js";
export { homeOf, openHome } from "./config/home.js";
export { readPolicy } from "./config/policy-file.js";
export { replaceFile } from "./config/replace-file.js";
export { tokenFileOf } from "./config/servers.js";
export { readWorkflow } from "./config/workflow-file.js";
export { replayRuns } from "./gate/replay-runs.js";
export * from "./index.js";
export { type Catalogue, catalogue, operations } from "./operations/catalogue.js";
export type { ObjectSchema } from "./operations/json-schema.js";
export { jsonSchemaOf } from "./operations/json-schema.js";
export { readExclusions, setExcluded } from "./workplace/exclusions.js";
