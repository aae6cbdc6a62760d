import { readdirSync, realpathSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, relative, resolve, sep } from "node:path";
import { expandHome, parseJsonObject, type Workplace } from "@keelson/core-contracts";
import { readWholeLines } from "../config/read-text.js";
import { findRepository } from "./find-repository.js";
import { isWithin, listAncestry, resolveLinks } from "./folders.js";

/* Finds the instruction files that each coding client loads when a conversation starts, as its docs describe. */

interface Place {
  /** The working folder, and then each one above it. */
  readonly ancestry: readonly string[];
  /** From the top of the repository down to the working folder. */
  readonly inRepository: readonly string[];
  /** The client's own folder of settings. */
  readonly settings: string;
}

interface ClientFiles {
  /** The user's or their organisation's, which apply in every project. */
  readonly user?: readonly string[];
  readonly project: readonly string[];
  /** How many imports deep it follows `@path`. */
  readonly hops?: number;
  /** How much of the project's files it loads. */
  readonly maxBytes?: number;
}

const MAX_FILE_BYTES = 128 * 1024;
const MAX_FILES = 100;
const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: "/Library/Application Support/ClaudeCode",
  win32: "C:\\Program Files\\ClaudeCode",
};

const CLIENTS: Record<string, { settings?(): string; list(place: Place): ClientFiles }> = {
  "claude-code": {
    settings: () => process.env.CLAUDE_CONFIG_DIR || join(homedir(), ".claude"),
    list({ ancestry, settings }) {
      const own = join(settings, "CLAUDE.md");
      const named = findFiles(ancestry, ["CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md"]);
      const project = named.filter((path) => path !== resolveLinks(own));
      return {
        user: [
          join(MANAGED[process.platform] ?? "/etc/claude-code", "CLAUDE.md"),
          own,
          ...listRules(join(settings, "rules")),
        ],
        project: [
          ...(project.length > 0
            ? project
            : findFiles(ancestry, ["AGENTS.md", ".claude/AGENTS.md"])),
          ...ancestry.flatMap((folder) => listRules(join(folder, ".claude", "rules"))),
        ],
        hops: 4,
      };
    },
  },
  codex: {
    settings: () => process.env.CODEX_HOME || join(homedir(), ".codex"),
    list({ inRepository, settings }) {
      const pick = (folder: string) =>
        findFiles([folder], ["AGENTS.override.md", "AGENTS.md"]).slice(0, 1);
      return { user: pick(settings), project: inRepository.flatMap(pick), maxBytes: 32 * 1024 };
    },
  },
  gemini: {
    settings: () => join(process.env.GEMINI_CLI_HOME || homedir(), ".gemini"),
    list({ ancestry: [folder = ""], inRepository, settings }) {
      const names = [join(folder, ".gemini"), settings].map(readGeminiNames).find(Boolean) ?? [
        "GEMINI.md",
      ];
      return {
        user: findFiles([settings], names),
        project: findFiles(inRepository, names),
        hops: 4,
      };
    },
  },
  cursor: { list: ({ ancestry }) => ({ project: findFiles(ancestry.slice(0, 1), ["AGENTS.md"]) }) },
  vscode: { list: ({ ancestry }) => ({ project: findFiles(ancestry.slice(0, 1), ["AGENTS.md"]) }) },
};

interface FoundFile {
  readonly path: string;
  readonly name: string;
  readonly text: string;
  readonly isLoaded: boolean;
}

/** Lists what the workplace's client loads, and then the project's files for other clients. With no client, it lists all. */
export function listInstructionFiles({ workingFolder, client }: Workplace): FoundFile[] {
  if (workingFolder === undefined) return [];
  const ancestry = listAncestry(workingFolder);
  const top = findRepository(workingFolder)?.top ?? resolveLinks(workingFolder);
  const inRepository = ancestry.slice(0, ancestry.indexOf(top) + 1).reverse();
  const found = new Map<string, FoundFile>();

  /** A repository's links and imports are followed only `within` it, since they could name any of the user's files. */
  function add(given: string, isLoaded: boolean, hops: number, limits: Limits): number {
    const { path, text } = readInstructions(given, limits) ?? {};
    if (!path || !text || found.has(path) || found.size >= MAX_FILES) return 0;
    found.set(path, { path, name: toShownName(path, top), text, isLoaded });
    for (const imported of hops > 0 ? listImports(text) : []) {
      const target = imported.startsWith("~")
        ? expandHome(imported)
        : resolve(dirname(path), imported);
      add(target, isLoaded, hops - 1, limits);
    }
    return Buffer.byteLength(text);
  }

  const isOwn = ([name]: [string, unknown]) => Number(name === client?.name);
  for (const [name, one] of Object.entries(CLIENTS).sort((a, b) => isOwn(b) - isOwn(a))) {
    const isLoaded = name === client?.name;
    const settings = (isLoaded && client.folder) || (one.settings?.() ?? "");
    const {
      user = [],
      project,
      hops = 0,
      ...rest
    } = one.list({ ancestry, inRepository, settings });
    for (const path of isLoaded || !client ? user : []) add(path, isLoaded, hops, {});
    let { maxBytes = Infinity } = rest;
    for (const path of project) {
      const within = isWithin(path, top) ? top : dirname(path);
      maxBytes -= add(path, isLoaded, hops, { within, maxBytes });
    }
  }
  return [...found.values()];
}

interface Limits {
  readonly within?: string;
  readonly maxBytes?: number;
}

/** A file that cannot be read says nothing. Nor does a rule for some paths only, which is not loaded at the start. */
function readInstructions(given: string, { within, maxBytes = Infinity }: Limits) {
  try {
    const path = hasText(given) && maxBytes > 0 ? realpathSync.native(given) : undefined;
    if (!path || (within && !isWithin(path, within))) return undefined;
    const { text } = readWholeLines(path, Math.min(maxBytes, MAX_FILE_BYTES));
    const frontMatter = text.startsWith("---") ? (text.split(/^---/m, 2)[1] ?? "") : "";
    return /^paths:/m.test(frontMatter) ? undefined : { path, text };
  } catch {
    return undefined;
  }
}

function hasText(path: string): boolean {
  try {
    const found = statSync(path, { throwIfNoEntry: false });
    return Boolean(found?.isFile() && found.size > 0);
  } catch {
    return false;
  }
}

const findFiles = (folders: readonly string[], names: readonly string[]) =>
  folders.flatMap((folder) => names.map((name) => join(folder, name))).filter(hasText);

function listRules(folder: string, depth = 4): string[] {
  try {
    if (depth === 0 || !statSync(folder, { throwIfNoEntry: false })) return [];
    return readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
      const path = join(folder, entry.name);
      return entry.isDirectory() ? listRules(path, depth - 1) : path.endsWith(".md") ? path : [];
    });
  } catch {
    return [];
  }
}

/** An import in code or in a comment is only an example. */
const listImports = (text: string) =>
  [...text.replace(/```.*?(?:```|$)|<!--.*?(?:-->|$)|`[^`\n]*`/gs, "").matchAll(/(?<!\S)@(\S+)/g)]
    .slice(0, MAX_FILES)
    .map(([, path = ""]) => path);

function readGeminiNames(folder: string): string[] | undefined {
  const { text = "" } = readInstructions(join(folder, "settings.json"), {}) ?? {};
  const { fileName } = Object(parseJsonObject(text)?.context);
  const names = [fileName]
    .flat()
    .filter((name) => typeof name === "string" && !name.includes(".."));
  return names.length > 0 ? names : undefined;
}

function toShownName(path: string, top: string): string {
  const home = resolveLinks(homedir());
  const inHome = isWithin(path, home) ? join("~", relative(home, path)) : path;
  return (isWithin(path, top) ? relative(top, path) : inHome).replaceAll(sep, "/");
}
