import { check, parse } from "@keelson/core-contracts";
import type { McpServerConfig } from "@keelson/runtime";
import { type Environment, tokenFileOf } from "@keelson/runtime/internal";
import { z } from "zod";
import type { ClientName } from "./clients.js";
import { readSetUp } from "./set-up.js";

const Text = z.union([z.string(), z.number(), z.boolean()]).transform(String);
const [Texts, Named] = [z.array(Text), z.record(z.string(), Text)];
const unused = z.unknown();

/** Every client's fields for a server. An entry with any other stays with its client, which may rely on it. */
const Entry = z
  .strictObject({
    type: z.enum(["stdio", "http", "streamable-http", "sse"]),
    command: Text,
    args: Texts,
    env: Named,
    cwd: Text,
    env_vars: Texts,
    url: Text,
    httpUrl: Text,
    headers: Named,
    http_headers: Named,
    env_http_headers: Named,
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

/** Why a server must stay with its client, if it must. */
export function whyNotAdopt(entry: unknown): string | undefined {
  const checked = check(Entry, entry);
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

/** The variables that these entries read, which Codex passes on only to a server that names them. */
export const variablesOf = (entries: readonly unknown[]) =>
  entries.flatMap((given) => {
    const { env_vars = [], env_http_headers = {}, bearer_token_env_var = [] } = Entry.parse(given);
    return [...env_vars, ...Object.values(env_http_headers), bearer_token_env_var].flat();
  });

export function adoptedServers(
  home: string,
  client: ClientName,
  env: Environment,
): Record<string, McpServerConfig> {
  const entries = Object.entries(readSetUp(home, client)?.adopted ?? {});
  return Object.fromEntries(
    entries.map(([name, entry]) => [
      name,
      toConfig(parse(Entry, entry, `The server ${name}`), home, client, env),
    ]),
  );
}

function toConfig(
  entry: z.output<typeof Entry>,
  home: string,
  client: ClientName,
  env: Environment,
): McpServerConfig {
  const variable =
    client === "gemini"
      ? /\$\{(\w+)(?::-([^}]*))?\}|\$(\w+)/g
      : /\$\{(?:env:)?(\w+)(?::-([^}]*))?\}/g;
  const isLiteral = client === "codex" || client === "claude-desktop";
  const fill = (text: string) =>
    isLiteral
      ? text
      : text.replace(
          variable,
          (all, name, fallback, bare) =>
            env[name ?? bare] ?? fallback ?? (name === "userHome" ? env.HOME : undefined) ?? all,
        );
  const filled = (named: Record<string, string> = {}, read = fill) =>
    Object.fromEntries(Object.entries(named).map(([name, text]) => [name, read(text)]));
  const tools = {
    includeTools: entry.includeTools ?? entry.enabled_tools,
    excludeTools: entry.excludeTools ?? entry.disabled_tools,
  };

  if (entry.command) {
    // Codex starts a server with few variables. The others hand on their own, as they did to this process.
    const inherited = Object.entries(env).filter(
      ([name, value]) =>
        value !== undefined &&
        !name.startsWith("KEELSON_") &&
        (client !== "codex" || entry.env_vars?.includes(name)),
    );
    const own = {
      ...(Object.fromEntries(inherited) as Record<string, string>),
      ...filled(entry.env),
    };
    return {
      ...tools,
      command: fill(entry.command),
      args: entry.args?.map(fill),
      cwd: entry.cwd && fill(entry.cwd),
      env: own,
    };
  }

  const url = fill(entry.httpUrl ?? entry.url ?? "");
  const token = env[entry.bearer_token_env_var ?? ""];
  const headers = {
    ...filled({ ...entry.headers, ...entry.http_headers }),
    ...filled(entry.env_http_headers, (name) => env[name] ?? ""),
    ...(token && { authorization: `Bearer ${token}` }),
  };
  const { clientId, clientSecret, callbackPort, scopes = entry.scopes } = entry.oauth ?? {};
  const oauth = {
    file: tokenFileOf(home, url),
    clientId,
    clientSecret: clientSecret && fill(clientSecret),
    callbackPort,
    scope: scopes && [scopes].flat().join(" "),
  };
  const isSse = entry.type === "sse" || (!entry.type && /\/sse\/?$/.test(url));
  return { ...tools, url, headers, oauth, transport: isSse ? "sse" : "http" };
}
