import type { AgentClient } from "./client.js";
import { createHooksEdit } from "./hooks-edit.js";
import type { Launcher } from "./launcher.js";
import { createServerEdit } from "./server-edit.js";
import type { ClientSetUp } from "./set-up.js";
import type { SettingsEdit } from "./settings-files.js";

export function createSettingsEdits(
  { servers, hooks }: AgentClient,
  launcher: Launcher,
  setUp: ClientSetUp,
): SettingsEdit[] {
  const serverEdit = createServerEdit(servers, launcher, setUp);
  const hooksEdit = hooks && createHooksEdit(hooks, launcher, setUp);
  if (hooksEdit?.file !== serverEdit.file)
    return hooksEdit ? [serverEdit, hooksEdit] : [serverEdit];
  return [
    {
      file: serverEdit.file,
      install: (text) => hooksEdit.install(serverEdit.install(text)),
      uninstall: (text) => hooksEdit.uninstall(serverEdit.uninstall(text)),
    },
  ];
}
