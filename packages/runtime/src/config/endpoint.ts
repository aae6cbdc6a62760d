import { Name } from "@keelson/core-contracts";
import type { OpenAiEngineOptions } from "@keelson/inference";
import { z } from "zod";

export const HttpUrl = z.url({
  protocol: /^https?$/,
  error: "must be a URL that starts with http:// or https://",
});
export const Variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable");
export const Seconds = z.number().positive().max(86_400);

/** Gives a variable's value, or throws if it is not set. */
export type Secrets = (name: string) => string;

/** A model on an OpenAI-compatible server. */
export const Endpoint = z.strictObject({
  baseUrl: HttpUrl,
  name: Name,
  apiKeyEnv: Variable.optional(),
  timeoutSeconds: Seconds.default(120),
});

export function toEngineOptions(
  { baseUrl, name, apiKeyEnv, timeoutSeconds }: z.output<typeof Endpoint>,
  secret: Secrets,
): OpenAiEngineOptions {
  return {
    baseUrl,
    model: name,
    apiKey: apiKeyEnv && secret(apiKeyEnv),
    timeoutMs: Math.ceil(timeoutSeconds * 1000),
  };
}
