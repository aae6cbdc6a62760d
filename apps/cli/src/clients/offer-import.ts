import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import { getErrorMessage } from "@keelson/core-contracts";
import type { OutputOf } from "@keelson/runtime";
import { formatImport } from "../memory/format-writes.js";
import { confirm, hasTerminal } from "../terminal/ask.js";
import { formatCounts } from "../terminal/layout.js";
import { withProgress } from "../terminal/progress.js";
import { withKeelson } from "../with-keelson.js";
import { type ClientName, getClient } from "./clients.js";
import { formatCommandLine } from "./launcher.js";

/** Where in its own folder a client keeps past sessions, and the path of a session's file from there. */
const SESSION_FILES: Partial<Record<ClientName, { folders: string[]; file: RegExp }>> = {
  "claude-code": { folders: ["projects"], file: /^[^/]+\/(?!agent-)[^/]+\.jsonl$/ },
  codex: {
    folders: ["sessions", "archived_sessions"],
    file: /(^|\/)rollout-[^/]+\.jsonl(\.zst)?$/,
  },
};

/** One folder of past sessions, and what came of importing it. */
interface SessionFolder {
  readonly path: string;
  readonly found: number;
  readonly counts?: OutputOf<"import">;
  readonly error?: string;
}

interface OfferOptions {
  readonly import?: boolean;
  readonly yes?: boolean;
  readonly json?: boolean;
}

/** Imports a client's past sessions if the user wants that. The client is set up already, so nothing here throws. */
export async function offerImport(
  client: ClientName,
  options: OfferOptions,
  signal: AbortSignal,
): Promise<{ outcome: SessionFolder[]; lines: string[] } | undefined> {
  const folders = options.import === false ? [] : await findSessions(client);
  const count = folders.reduce((sum, { found }) => sum + found, 0);
  if (count === 0) return undefined;

  const has = `${getClient(client).title} has ${formatCounts({ "past sessions": count })} here.`;
  const question = `${has} Import what was said and done, each into its repository's project?`;
  const mayAsk = hasTerminal() && !options.yes && !options.json;
  if (!(options.import ?? (mayAsk && (await confirm(question, signal))))) {
    const commands = folders.map(({ path }) => `  ${formatCommand(path)}`);
    return { outcome: folders, lines: [`${has} To import them:`, ...commands] };
  }

  const outcome: SessionFolder[] = [];
  for (const folder of folders)
    outcome.push(
      await importFolder(folder.path, signal).then(
        (counts) => ({ ...folder, counts }),
        (error) => ({ ...folder, error: getErrorMessage(error) }),
      ),
    );
  const lines = outcome.flatMap(({ path, counts, error }) =>
    counts
      ? formatImport(counts)
      : [`The import did not finish: ${error}`, `To try again: ${formatCommand(path)}`],
  );
  return { outcome, lines };
}

async function findSessions(client: ClientName): Promise<SessionFolder[]> {
  const sessions = SESSION_FILES[client];
  const folders: SessionFolder[] = [];
  for (const folder of sessions?.folders ?? []) {
    const path = join(getClient(client).folder, folder);
    const names = await readdir(path, { recursive: true }).catch(() => []);
    const found = names.filter((name) => sessions?.file.test(name.replaceAll(sep, "/"))).length;
    if (found > 0) folders.push({ path, found });
  }
  return folders;
}

const importFolder = (path: string, signal: AbortSignal) =>
  withKeelson({ withTools: false, signal }, async ({ host }) => {
    const caller = await host.identifyOperator({ folder: process.cwd() });
    return withProgress(
      (onProgress) =>
        host.invoke(caller, "import", { path }, { signal, onProgress }) as Promise<
          OutputOf<"import">
        >,
    );
  });

const formatCommand = (path: string) => formatCommandLine(["keelson", "import", path]);
