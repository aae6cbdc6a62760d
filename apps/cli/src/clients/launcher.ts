import { execFile } from "node:child_process";
import { constants, existsSync, lstatSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rename, rm, symlink } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { coreFault, getErrorMessage, toFileFault } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime";

/*
 * Clients start a copy of the command, with a copy of the Node that its SQLite driver was built
 * for. Both are in the home folder, so the installation survives deleting this checkout or changing
 * the user's own Node.
 */

/**
 * The launch script stores these variables, because clients pass on little of the user's
 * environment and their settings files are no place for secrets.
 */
const CARRIED = ["KEELSON_DATABASE_URL", "KEELSON_KEY", "KEELSON_EMBEDDINGS"];
const BUNDLE = dirname(fileURLToPath(import.meta.url));

/** The copy of Keelson that one client starts. */
export interface Launcher {
  readonly client: string;
  readonly folder: string;
  readonly node: string;
  readonly script: string;
  /** The names of the variables whose present values the script keeps. */
  readonly carried: readonly string[];
  /** Whether a command line starts this launcher's script. */
  matches(command: string): boolean;
  isNodeLinked(): boolean;
  /** Whether the copy is of the build that is running. */
  isCurrent(): Promise<boolean>;
  install(): Promise<void>;
  /** Starts the copy as a client would, and opens the store with it. Throws if that fails. */
  check(): Promise<void>;
  /** Removes this client's script, and the whole copy if no other client uses it. */
  uninstall(): Promise<void>;
}

export function createLauncher(home: string, client: string): Launcher {
  const folder = join(home, "runtime");
  const node = join(folder, process.platform === "win32" ? "node.exe" : "node");
  const script = join(folder, `keelson-${client}.js`);
  const carried = CARRIED.filter((name) => process.env[name]);

  return {
    client,
    folder,
    node,
    script,
    carried,
    matches: (command) => command.includes(basename(script)),
    isNodeLinked: () => lstatSync(node).isSymbolicLink(),
    isCurrent: () => hasSameBytes(join(BUNDLE, "main.cjs"), join(folder, "app", "main.cjs")),

    async install() {
      const env = {
        KEELSON_HOME: home,
        ...Object.fromEntries(carried.map((name) => [name, process.env[name]])),
      };
      const repair = `\nKeelson's copy in ${folder} failed. To repair it: keelson install ${client}. To remove it: keelson uninstall ${client}`;
      const source = [
        `for (const [name, value] of Object.entries(${JSON.stringify(env)})) process.env[name] ||= value;`,
        'process.on("uncaughtException", ({ message }) => {',
        `  console.error(message, ${JSON.stringify(repair)});`,
        "  process.exit(1);\n});",
        'require("./app/main.cjs");\n',
      ];
      try {
        if (!(await hasSameBytes(process.execPath, node)))
          await copyAtomically(process.execPath, node, linkUnlessItRuns);
        for (const [from, to] of await listProgramFiles(folder))
          if (!(await hasSameBytes(from, to))) await copyAtomically(from, to);
        await replaceFile(join(folder, "package.json"), '{ "type": "commonjs" }\n');
        await replaceFile(script, source.join("\n"));
      } catch (error) {
        throw toFileFault(folder, error);
      }
    },

    async check() {
      const env = Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !name.startsWith("KEELSON_")),
      );
      await promisify(execFile)(node, [script, "projects"], { env, timeout: 30_000 }).catch(
        (cause) => {
          const why = (cause.stderr || getErrorMessage(cause)).trim().slice(0, 300);
          throw coreFault("file_unusable", `The copy in ${folder} does not run: ${why}`, { cause });
        },
      );
    },

    async uninstall() {
      await rm(script, { force: true });
      const left = existsSync(folder) ? await readdir(folder) : [];
      if (!left.some((name) => name.startsWith("keelson-")))
        await rm(folder, { recursive: true, force: true });
    },
  };
}

/**
 * Lists the files to copy, with their destinations. The entry point comes last, after all that it
 * loads. Old scripts are not removed, since a running server may still need them.
 */
async function listProgramFiles(folder: string): Promise<[from: string, to: string][]> {
  const scripts = (await readdir(BUNDLE))
    .filter((name) => name.endsWith(".cjs"))
    .sort((a, b) => Number(a === "main.cjs") - Number(b === "main.cjs"));
  const driver = dirname(createRequire(import.meta.url).resolve("better-sqlite3/package.json"));
  // The bundle needs only the binary. The process that scrubs the store after a redaction loads the rest.
  const library = (await readdir(join(driver, "lib"), { recursive: true }))
    .filter((name) => name.endsWith(".js"))
    .map((name) => join("lib", name));
  return [
    ...["build/Release/better_sqlite3.node", "package.json", ...library].map(
      (name): [string, string] => [
        join(driver, name),
        join(folder, "node_modules", "better-sqlite3", name),
      ],
    ),
    ...scripts.map((name): [string, string] => [join(BUNDLE, name), join(folder, "app", name)]),
  ];
}

async function hasSameBytes(a: string, b: string): Promise<boolean> {
  return existsSync(b) && (await readFile(a)).equals(await readFile(b));
}

export function formatCommandLine(words: string[], inPowerShell = false): string {
  const isPlain = (word: string) => /^[\w./:@+-]+$/.test(word);
  const quoting = (all: string[], quote: (word: string) => string) =>
    all.map((word) => (isPlain(word) ? word : quote(word))).join(" ");
  if (process.platform !== "win32")
    return quoting(words, (word) => `'${word.replaceAll("'", `'\\''`)}'`);

  const slashed = words.map((word) => word.replaceAll("\\", "/"));
  if (!inPowerShell) return quoting(slashed, (word) => `"${word}"`);
  return `& ${quoting(slashed, (word) => `'${word.replaceAll("'", "''")}'`)}`;
}

/**
 * Copies to a temporary name and renames, because a running program cannot be overwritten and a
 * client must never start a partial copy.
 */
async function copyAtomically(
  from: string,
  to: string,
  amend?: (draft: string) => Promise<void>,
): Promise<void> {
  const draft = `${to}.${process.pid}`;
  await mkdir(dirname(to), { recursive: true, mode: 0o700 });
  try {
    await copyFile(from, draft, constants.COPYFILE_FICLONE);
    await amend?.(draft);
    await rename(draft, to);
  } finally {
    await rm(draft, { force: true });
  }
}

/**
 * Replaces the copy of Node with a link if the copy does not start. A Node from Homebrew or conda
 * finds its shared libraries relative to its own path.
 */
async function linkUnlessItRuns(draft: string): Promise<void> {
  await promisify(execFile)(draft, ["--version"], { env: {} }).catch(async () => {
    await rm(draft);
    await symlink(process.execPath, draft);
  });
}
