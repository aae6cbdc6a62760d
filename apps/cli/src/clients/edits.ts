import { z } from "zod";
import type { Client, Hooks } from "./client.js";
import { jsonSettings } from "./json-settings.js";
import type { Launcher } from "./launcher.js";
import { withTomlTable } from "./toml-settings.js";

/** What installing and uninstalling do to one file's text. Doing either twice changes nothing more. */
export interface Edit {
  readonly file: string;
  install(text: string): string;
  uninstall(text: string): string;
}

const Group = z.object({ hooks: z.array(z.unknown()) });
const Hook = z.object({ command: z.string() });

const SERVER = "keelson";
const HOOK_TIMEOUT_SECONDS = 20;

export function editsFor({ servers, hooks }: Client, launcher: Launcher): Edit[] {
  const ofServer = serverEdit(servers, launcher);
  const ofHooks = hooks && hooksEdit(hooks, launcher);
  if (ofHooks?.file !== ofServer.file) return ofHooks ? [ofServer, ofHooks] : [ofServer];
  return [
    {
      file: ofServer.file,
      install: (text) => ofHooks.install(ofServer.install(text)),
      uninstall: (text) => ofHooks.uninstall(ofServer.uninstall(text)),
    },
  ];
}

function changingJson(file: string, change: (settings: ReturnType<typeof jsonSettings>) => void) {
  return (text: string) => {
    const settings = jsonSettings(file, text);
    const before = settings.text();
    change(settings);
    return settings.text() === before ? text : settings.text();
  };
}

function serverEdit(
  { file, under, fields }: Client["servers"],
  { node, script, isIn }: Launcher,
): Edit {
  const entry = { ...fields, command: node, args: [script, "mcp"] };
  if (file.endsWith(".toml")) {
    return {
      file,
      install: (text) => withTomlTable(file, text, [under, SERVER], entry),
      uninstall: (text) => (isIn(text) ? withTomlTable(file, text, [under, SERVER]) : text),
    };
  }
  return {
    file,
    // Field by field, so that an `env` or a list of allowed tools that the user added stays.
    install: changingJson(file, ({ get, set }) => {
      if (get([under, SERVER]) === undefined) set([under, SERVER], entry);
      for (const [name, value] of Object.entries(entry)) set([under, SERVER, name], value);
    }),
    // An entry that the user wrote for Keelson is theirs.
    uninstall: changingJson(file, (settings) => {
      if (isIn(`${settings.get([under, SERVER, "args"])}`)) settings.remove([under, SERVER]);
    }),
  };
}

function hooksEdit(
  { file, events, entry, header = {}, usesPowerShell }: Hooks,
  launcher: Launcher,
): Edit {
  const command = launcher.commandLine(["hook", launcher.client], usesPowerShell);

  /** The path of each of Keelson's own hooks under an event, last first. A user's may share its group. */
  const oursIn = ({ list }: ReturnType<typeof jsonSettings>, event: string) =>
    list(["hooks", event])
      .flatMap((element, at) => {
        const group = Group.safeParse(element).data?.hooks ?? [element];
        return group.map((hook, n) => ({
          command: Hook.safeParse(hook).data?.command ?? "",
          path: ["hooks", event, at, ...(group.length > 1 ? ["hooks", n] : [])],
        }));
      })
      .filter((hook) => launcher.isIn(hook.command))
      .reverse();

  return {
    file,
    install: changingJson(file, (settings) => {
      for (const [name, value] of Object.entries(header))
        settings.set([name], settings.get([name]) ?? value);
      for (const event of Object.keys(events)) {
        const ours = oursIn(settings, event);
        if (ours.length === 1 && ours[0]?.command === command) continue;
        for (const { path } of ours) settings.remove(path);
        const added = entry(command, HOOK_TIMEOUT_SECONDS);
        const { length } = settings.list(["hooks", event]);
        if (length === 0) settings.set(["hooks", event], [added]);
        else settings.set(["hooks", event, length], added);
      }
    }),
    uninstall: changingJson(file, (settings) => {
      for (const event of Object.keys(events)) {
        for (const { path } of oursIn(settings, event)) settings.remove(path);
      }
    }),
  };
}
