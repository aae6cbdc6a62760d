import { execFile } from "node:child_process";
import { constants, existsSync, lstatSync } from "node:fs";
import { copyFile, mkdir, readdir, readFile, rename, rm, symlink } from "node:fs/promises";
import { createRequire } from "node:module";
import { basename, dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { coreFault, fileFault, messageOf } from "@keelson/core-contracts";
import { replaceFile } from "@keelson/runtime/internal";

/*
 * Clients start a copy of the command, with a copy of the Node that its SQLite driver was built for,
 * both in the home folder. So it outlives this checkout, and any change of the user's own Node.
 */

/** Clients pass on little of the user's environment, and their settings are no place for secrets. */
const CARRIED = ["KEELSON_DATABASE_URL", "KEELSON_KEY", "KEELSON_EMBEDDINGS"];
const BUNDLE = dirname(fileURLToPath(import.meta.url));

export type Launcher = ReturnType<typeof launcherFor>;

export function launcherFor(home: string, client: string) {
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
    isIn: (command: string) => command.includes(basename(script)),
    isNodeLinked: () => lstatSync(node).isSymbolicLink(),
    isCurrent: () => isSame(join(BUNDLE, "main.cjs"), join(folder, "app", "main.cjs")),

    async install(): Promise<void> {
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
        if (!(await isSame(process.execPath, node)))
          await copyOver(process.execPath, node, linkUnlessItRuns);
        for (const [from, to] of await programFiles(folder))
          if (!(await isSame(from, to))) await copyOver(from, to);
        await replaceFile(join(folder, "package.json"), '{ "type": "commonjs" }\n');
        await replaceFile(join(folder, "app", "package.json"), '{ "type": "module" }\n');
        await replaceFile(script, source.join("\n"));
      } catch (error) {
        throw fileFault(folder, error);
      }
    },

    /** Starts the copy as a client would, and opens the store with it. */
    async check(): Promise<void> {
      const env = Object.fromEntries(
        Object.entries(process.env).filter(([name]) => !name.startsWith("KEELSON_")),
      );
      await promisify(execFile)(node, [script, "projects"], { env, timeout: 30_000 }).catch(
        (cause) => {
          const why = (cause.stderr || messageOf(cause)).trim().slice(0, 300);
          throw coreFault("file_unusable", `The copy in ${folder} does not run: ${why}`, { cause });
        },
      );
    },

    /** The copy goes with its last client. */
    async uninstall(): Promise<void> {
      await rm(script, { force: true });
      const left = existsSync(folder) ? await readdir(folder) : [];
      if (!left.some((name) => name.startsWith("keelson-")))
        await rm(folder, { recursive: true, force: true });
    },
  };
}

/** Each file to copy, and where to. Old chunks stay, for servers that are running, and the entry comes last. */
async function programFiles(folder: string): Promise<[from: string, to: string][]> {
  const chunks = (await readdir(BUNDLE))
    .filter((name) => /\.c?js$/.test(name))
    .sort((a, b) => Number(a === "main.cjs") - Number(b === "main.cjs"));
  const files: [string, string][] = [];

  let requirer = import.meta.url;
  for (const name of ["better-sqlite3", "bindings", "file-uri-to-path"]) {
    requirer = createRequire(requirer).resolve(`${name}/package.json`);
    const from = dirname(requirer);
    const needed =
      /^(package\.json|[\w-]+\.js|lib[\\/].*\.js|build[\\/]Release[\\/]better_sqlite3\.node)$/;
    for (const path of (await readdir(from, { recursive: true })).filter((one) =>
      needed.test(one),
    )) {
      files.push([join(from, path), join(folder, "node_modules", name, path)]);
    }
  }
  return [
    ...files,
    ...chunks.map((name): [string, string] => [join(BUNDLE, name), join(folder, "app", name)]),
  ];
}

async function isSame(a: string, b: string): Promise<boolean> {
  return existsSync(b) && (await readFile(a)).equals(await readFile(b));
}

export function commandLine(words: string[], inPowerShell = false): string {
  const isPlain = (word: string) => /^[\w./:@+-]+$/.test(word);
  const quoting = (all: string[], quote: (word: string) => string) =>
    all.map((word) => (isPlain(word) ? word : quote(word))).join(" ");
  if (process.platform !== "win32")
    return quoting(words, (word) => `'${word.replaceAll("'", `'\\''`)}'`);

  const slashed = words.map((word) => word.replaceAll("\\", "/"));
  if (!inPowerShell) return quoting(slashed, (word) => `"${word}"`);
  return `& ${quoting(slashed, (word) => `'${word.replaceAll("'", "''")}'`)}`;
}

/** A program that is running cannot be written to, and must not be found half copied. */
async function copyOver(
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

/** A Node from Homebrew or conda finds its shared libraries by where it lies, so a copy does not start. */
async function linkUnlessItRuns(draft: string): Promise<void> {
  await promisify(execFile)(draft, ["--version"], { env: {} }).catch(async () => {
    await rm(draft);
    await symlink(process.execPath, draft);
  });
}
