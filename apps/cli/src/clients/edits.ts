import type { Client } from "./client.js";
import { hooksEdit } from "./hooks-edit.js";
import type { Launcher } from "./launcher.js";
import { serverEdit } from "./server-edit.js";
import type { SetUp } from "./set-up.js";

/** What installing and uninstalling do to one file's text. Doing either twice changes nothing more. */
export interface Edit {
  readonly file: string;
  install(text: string): string;
  uninstall(text: string): string;
}

export function editsFor({ servers, hooks }: Client, launcher: Launcher, setUp: SetUp): Edit[] {
  const ofServer = serverEdit(servers, launcher, setUp);
  const ofHooks = hooks && hooksEdit(hooks, launcher, setUp);
  if (ofHooks?.file !== ofServer.file) return ofHooks ? [ofServer, ofHooks] : [ofServer];
  return [
    {
      file: ofServer.file,
      install: (text) => ofHooks.install(ofServer.install(text)),
      uninstall: (text) => ofHooks.uninstall(ofServer.uninstall(text)),
    },
  ];
}
