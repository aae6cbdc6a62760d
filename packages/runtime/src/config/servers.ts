import { join, resolve } from "node:path";
import type { McpServerConfig } from "@keelson/capabilities";
import { Name, sha256 } from "@keelson/core-contracts";
import { z } from "zod";
import { HttpUrl, type ReadSecret, Variable } from "./endpoint.js";

/** YAML reads an unquoted 8080 or true as something other than the text that was meant. */
const Word = z.union([z.string(), z.number(), z.boolean()], "must be text").transform(String);

export const McpServerSection = z
  .strictObject({
    command: z.string().min(1).optional(),
    args: z.array(Word).optional(),
    cwd: z.string().optional(),
    env: z.record(Variable, Word).optional(),
    /** Variables to hand on from Keelson's own environment, so that no secret is written here. */
    passEnv: z.array(Variable).optional(),
    url: HttpUrl.optional(),
    transport: z.enum(["http", "sse"]).optional(),
    bearerTokenEnv: Variable.optional(),
    oauth: z
      .strictObject({
        clientId: Name,
        clientSecretEnv: Variable,
        callbackPort: z.int().min(1).max(65_535),
        scope: Name,
      })
      .partial()
      .optional(),
    prefix: z.string().optional(),
  })
  .refine(({ command, url }) => !command !== !url, "must have either a command or a url");

/**
 * Returns the file for a server's OAuth tokens. Tokens are valid for one URL, so that names the
 * file.
 */
export const resolveTokenFile = (home: string, url: string) =>
  join(home, "oauth", `${sha256(url).slice(0, 16)}.json`);

export function toServerConfig(
  server: z.infer<typeof McpServerSection>,
  home: string,
  readSecret: ReadSecret,
): McpServerConfig {
  const { command = "", args, cwd, passEnv = [], url, transport, bearerTokenEnv, prefix } = server;
  if (url) {
    const headers = bearerTokenEnv
      ? { authorization: `Bearer ${readSecret(bearerTokenEnv)}` }
      : undefined;
    const { clientSecretEnv, ...settings } = server.oauth ?? {};
    const oauth = {
      ...settings,
      file: resolveTokenFile(home, url),
      clientSecret: clientSecretEnv && readSecret(clientSecretEnv),
    };
    return { url, transport, headers, oauth, prefix };
  }
  const passed = Object.fromEntries(passEnv.map((name) => [name, readSecret(name)]));
  return { command, args, cwd: cwd && resolve(cwd), env: { ...server.env, ...passed }, prefix };
}
