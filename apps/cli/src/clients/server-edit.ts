import { isDeepStrictEqual } from "node:util";
import { variablesOf } from "./adopted-servers.js";
import type { Client } from "./client.js";
import type { Edit } from "./edits.js";
import { changingJson, jsonSettings } from "./json-settings.js";
import type { Launcher } from "./launcher.js";
import type { SetUp } from "./set-up.js";
import { readToml, withTomlTable } from "./toml-settings.js";

const SERVER = "keelson";
type Entries = NonNullable<SetUp["adopted"]>;

/** The user's own servers in a client's file. */
export function serversIn({ file, under }: Client["servers"], text: string): Entries {
  const all = file.endsWith(".toml")
    ? readToml(file, text)[under]
    : jsonSettings(file, text).get([under]);
  const { [SERVER]: _, ...others } = structuredClone(all ?? {}) as Entries;
  return others;
}

export function serverEdit(
  servers: Client["servers"],
  { client, node, script, isIn }: Launcher,
  { adopted, guard }: SetUp,
): Edit {
  const { file, under, fields } = servers;
  const proxying = adopted
    ? ["--proxy", "--client", client, ...(guard === "observe" ? ["--observe"] : [])]
    : [];
  const entry = { ...fields, command: node, args: [script, "mcp", ...proxying] };
  // One that the user has changed, or put back, since it was adopted is theirs.
  const toRemove = (text: string) =>
    Object.keys(adopted ?? {}).filter((name) =>
      isDeepStrictEqual(serversIn(servers, text)[name], adopted?.[name]),
    );
  const toRestore = (text: string) =>
    Object.entries(adopted ?? {}).filter(
      ([name]) => !Object.hasOwn(serversIn(servers, text), name),
    );

  if (file.endsWith(".toml")) {
    const variables = [...new Set(variablesOf(Object.values(adopted ?? {})))];
    const own = { ...entry, ...(variables.length > 0 && { env_vars: variables }) };
    return {
      file,
      install: (text) =>
        withTomlTable(
          file,
          toRemove(text).reduce((rest, name) => withTomlTable(file, rest, [under, name]), text),
          [under, SERVER],
          own,
        ),
      uninstall: (text) =>
        toRestore(text).reduce(
          (rest, [name, one]) => withTomlTable(file, rest, [under, name], one),
          isIn(text) ? withTomlTable(file, text, [under, SERVER]) : text,
        ),
    };
  }
  return {
    file,
    // Field by field, so that an `env` or a list of allowed tools that the user added stays.
    install: changingJson(file, (settings) => {
      const { get, set, text } = settings;
      if (get([under, SERVER]) === undefined) set([under, SERVER], entry);
      for (const [name, value] of Object.entries(entry)) set([under, SERVER, name], value);
      for (const name of toRemove(text())) settings.remove([under, name]);
    }),
    uninstall: changingJson(file, (settings) => {
      for (const [name, one] of toRestore(settings.text())) settings.set([under, name], one);
      // An entry that the user wrote for Keelson is theirs.
      if (isIn(`${settings.get([under, SERVER, "args"])}`)) settings.remove([under, SERVER]);
    }),
  };
}
