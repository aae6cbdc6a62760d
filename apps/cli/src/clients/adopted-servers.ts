import { check, parse } from "@keelson/core-contracts";
import { type Environment, type McpServerConfig, resolveTokenFile } from "@keelson/runtime";
import { z } from "zod";
import type { ClientName } from "./clients.js";
import { readSetUp } from "./set-up.js";

const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const [Texts, TextMap] = [z.array(Text), z.record(z.string(), Text)];
const unused = z.unknown();

/**
 * The server settings that Keelson understands, from every client. A server with any other setting
 * stays with its client, which may rely on that setting.
 */
const ServerEntry = z
  .strictObject({
    type: z.enum(["stdio", "http", "streamable-http", "sse"]),
    command: Text,
    args: Texts,
    env: TextMap,
    cwd: Text,
    env_vars: Texts,
    url: Text,
    httpUrl: Text,
    headers: TextMap,
    http_headers: TextMap,
    env_http_headers: TextMap,
    bearer_token_env_var: Text,
    includeTools: Texts,
    excludeTools: Texts,
    enabled_tools: Texts,
    disabled_tools: Texts,
    scopes: Texts,
    oauth: z
      .strictObject({
        enabled: unused,
        clientId: Text,
        clientSecret: Text,
        callbackPort: z.int(),
        scopes: z.union([Texts, Text]),
      })
      .partial(),
    enabled: z.literal(true, "is false"),
    disabled: z.literal(false, "is true"),
    description: unused,
    timeout: unused,
    trust: unused,
    startup_timeout_sec: unused,
    tool_timeout_sec: unused,
  })
  .partial()
  .refine(
    ({ command, url, httpUrl }) => command ?? url ?? httpUrl,
    "has neither a command nor a url",
  );

/** Explains why a server must stay with its client. Undefined if Keelson can adopt the server. */
export function findAdoptionProblem(entry: unknown): string | undefined {
  const checked = check(ServerEntry, entry);
  if (!checked.ok)
    return checked.message.replace(
      / is not a known field.*/,
      " is a setting that only the client knows.",
    );
  const variable = /\$\{(?:input:|command:|config:|workspaceFolder)[^}]*\}/.exec(
    JSON.stringify(entry),
  )?.[0];
  return variable && `only the client can fill in ${variable}.`;
}

/** The environment variables that these servers read. Codex passes a variable only to a server whose entry names it. */
export const listEnvVariables = (entries: readonly unknown[]) =>
  entries.flatMap((given) => {
    const {
      env_vars = [],
      env_http_headers = {},
      bearer_token_env_var = [],
    } = ServerEntry.parse(given);
    return [...env_vars, ...Object.values(env_http_headers), bearer_token_env_var].flat();
  });

export function loadAdoptedServers(
  home: string,
  client: ClientName,
  env: Environment,
): Record<string, McpServerConfig> {
  const entries = Object.entries(readSetUp(home, client)?.adopted ?? {});
  return Object.fromEntries(
    entries.map(([name, entry]) => [
      name,
      toServerConfig(parse(ServerEntry, entry, `The server ${name}`), home, client, env),
    ]),
  );
}

function toServerConfig(
  entry: z.output<typeof ServerEntry>,
  home: string,
  client: ClientName,
  env: Environment,
): McpServerConfig {
  const variable =
    client === "gemini"
      ? /\$\{(\w+)(?::-([^}]*))?\}|\$(\w+)/g
      : /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
  const isLiteral = client === "codex" || client === "claude-desktop";
  const expand = (text: string) =>
    isLiteral
      ? text
      : text.replace(
          variable,
          (all, name, fallback, bare) =>
            env[name ?? bare] ?? fallback ?? (name === "userHome" ? env.HOME : undefined) ?? all,
        );
  const expandValues = (named: Record<string, string> = {}, read = expand) =>
    Object.fromEntries(Object.entries(named).map(([name, text]) => [name, read(text)]));
  const tools = {
    includeTools: entry.includeTools ?? entry.enabled_tools,
    excludeTools: entry.excludeTools ?? entry.disabled_tools,
  };

  if (entry.command) {
    // Codex gives a server only the variables that its entry names. Other clients pass on their
    // whole environment, which this process has inherited.
    const inherited = Object.entries(env).filter(
      ([name, value]) =>
        value !== undefined &&
        !name.startsWith("KEELSON_") &&
        (client !== "codex" || entry.env_vars?.includes(name)),
    );
    const own = {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      ...expandValues(entry.env),
    };
    return {
      ...tools,
      command: expand(entry.command),
      args: entry.args?.map(expand),
      cwd: entry.cwd && expand(entry.cwd),
      env: own,
    };
  }

  const url = expand(entry.httpUrl ?? entry.url ?? "");
  const token = env[entry.bearer_token_env_var ?? ""];
  const headers = {
    ...expandValues({ ...entry.headers, ...entry.http_headers }),
    ...expandValues(entry.env_http_headers, (name) => env[name] ?? ""),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const { clientId, clientSecret, callbackPort, scopes = entry.scopes } = entry.oauth ?? {};
  const oauth = {
    file: resolveTokenFile(home, url),
    clientId,
    clientSecret: clientSecret && expand(clientSecret),
    callbackPort,
    scope: scopes && [scopes].flat().join(" "),
  };
  const isSse = entry.type === "sse" || (!entry.type && /\/sse\/?$/.test(url));
  return { ...tools, url, headers, oauth, transport: isSse ? "sse" : "http" };
}
