// For Keelson's other packages. What is not in the index may change in any release.

export type { Preparation } from "./embedder.js";
export * from "./index.js";
export { type Json, readJson, writeJson } from "./json.js";
export { OpenAiCalls, OpenAiContent } from "./openai/wire.js";
export type { Answer } from "./providers/attempt.js";
export { ANTHROPIC_HEADERS } from "./providers/json-route.js";
export { createProviders, type Providers } from "./providers/providers.js";
export { asBody } from "./providers/send.js";
export { Api, ModelFacts, modelAt, type Need, Plan, type Route, tokensIn } from "./routing/plan.js";
export type { RoutedEngine } from "./routing/routed-engine.js";
export { Usage } from "./usage.js";
