import envPaths from "env-paths";
import { z } from "zod";

export const HttpUrl = z.url({
  protocol: /^https?$/,
  error: "must be a URL that starts with http:// or https://",
});
export const Variable = z
  .string()
  .regex(/^[A-Za-z_]\w*$/, "must be the name of an environment variable");
export const Seconds = z.number().positive().max(86_400);

export const resolveModelCache = () => envPaths("keelson", { suffix: "" }).cache;

/** Gives a variable's value, or throws if it is not set. */
export type ReadSecret = (name: string) => string;

/** How to reach a server. The file names the variable that holds the API key, never the key. */
export const Endpoint = z.strictObject({
  baseUrl: HttpUrl,
  apiKeyEnv: Variable.optional(),
  timeoutSeconds: Seconds.optional(),
  retries: z.int().min(0).max(10).optional(),
});

/** The API key is read when it is first needed. */
export function toEndpoint<Given extends z.output<typeof Endpoint>>(
  { apiKeyEnv, timeoutSeconds, ...rest }: Given,
  readSecret: ReadSecret,
) {
  return {
    ...rest,
    apiKey: apiKeyEnv === undefined ? undefined : () => readSecret(apiKeyEnv),
    timeoutMs: timeoutSeconds && Math.ceil(timeoutSeconds * 1000),
  };
}
