import { isDeepStrictEqual } from "node:util";
import { listEnvVariables } from "./adopted-servers.js";
import type { AgentClient } from "./client.js";
import { createJsonEdit, parseJsonSettings } from "./json-settings.js";
import type { Launcher } from "./launcher.js";
import type { ClientSetUp } from "./set-up.js";
import type { SettingsEdit } from "./settings-files.js";
import { parseToml, setTomlTable } from "./toml-settings.js";

const SERVER = "keelson";
type ServerEntries = NonNullable<ClientSetUp["adopted"]>;

/** The servers in a client's settings file, other than Keelson's. */
export function parseUserServers(
  { file, under }: AgentClient["servers"],
  text: string,
): ServerEntries {
  const all = file.endsWith(".toml")
    ? parseToml(file, text)[under]
    : parseJsonSettings(file, text).get([under]);
  const { [SERVER]: _, ...others } = structuredClone(all ?? {}) as ServerEntries;
  return others;
}

export function createServerEdit(
  servers: AgentClient["servers"],
  { client, node, script, matches }: Launcher,
  { adopted, guard }: ClientSetUp,
): SettingsEdit {
  const { file, under, fields } = servers;
  const proxying = adopted
    ? ["--proxy", "--client", client, ...(guard === "observe" ? ["--observe"] : [])]
    : [];
  const entry = { ...fields, command: node, args: [script, "mcp", ...proxying] };
  // A server whose entry differs from the adopted one has been changed by the user, and is left alone.
  const toRemove = (text: string) =>
    Object.keys(adopted ?? {}).filter((name) =>
      isDeepStrictEqual(parseUserServers(servers, text)[name], adopted?.[name]),
    );
  const toRestore = (text: string) =>
    Object.entries(adopted ?? {}).filter(
      ([name]) => !Object.hasOwn(parseUserServers(servers, text), name),
    );

  if (file.endsWith(".toml")) {
    const variables = [...new Set(listEnvVariables(Object.values(adopted ?? {})))];
    const own = { ...entry, ...(variables.length > 0 && { env_vars: variables }) };
    return {
      file,
      install: (text) =>
        setTomlTable(
          file,
          toRemove(text).reduce((rest, name) => setTomlTable(file, rest, [under, name]), text),
          [under, SERVER],
          own,
        ),
      uninstall: (text) =>
        toRestore(text).reduce(
          (rest, [name, one]) => setTomlTable(file, rest, [under, name], one),
          matches(text) ? setTomlTable(file, text, [under, SERVER]) : text,
        ),
    };
  }
  return {
    file,
    // Field by field, so that an `env` or a list of allowed tools that the user added stays.
    install: createJsonEdit(file, (settings) => {
      const { get, set, text } = settings;
      if (get([under, SERVER]) === undefined) set([under, SERVER], entry);
      for (const [name, value] of Object.entries(entry)) set([under, SERVER, name], value);
      for (const name of toRemove(text())) settings.remove([under, name]);
    }),
    uninstall: createJsonEdit(file, (settings) => {
      for (const [name, one] of toRestore(settings.text())) settings.set([under, name], one);
      // A `keelson` entry that the user wrote by hand is left alone.
      if (matches(`${settings.get([under, SERVER, "args"])}`)) settings.remove([under, SERVER]);
    }),
  };
}
