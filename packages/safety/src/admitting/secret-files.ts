import { mapStrings } from "@keelson/core-contracts";
import { classifyName } from "./secret-names.js";

/** How a file of secrets is written. `settings` is INI, JSON, YAML or TOML. */
export type SecretFormat = "env" | "settings" | "netrc" | "pgpass";

const FILES: readonly [SecretFormat, RegExp][] = [
  [
    "env",
    /(?:^|\/)(?:\.env(?:rc)?(?:[._-][\w.*-]*|\*)?|(?!(?:process|meta|os|this|self|c|ctx|context|deno|bun)\.)[\w*-]+\.env|\.flaskenv|\.dev\.vars|\.secrets|proc\/[^/]+\/environ)$/,
  ],
  [
    "settings",
    /(?:^|\/)(?:\.npmrc|\.yarnrc\.yml|\.pypirc|\.my\.cnf|\.s3cfg|\.boto|\.terraformrc|\.vault-token|\.pg_service\.conf|rclone\.conf|kubeconfig|master\.key|\.(?:aws|gem|cargo)\/credentials(?:\.toml)?|\.kube\/config|\.docker\/config\.json|gh\/hosts\.yml|(?:(?:\.?codex|\.?composer|opencode)\/auth|oauth_creds|[\w-]+[_-]credentials|accesstokens|service[_-]?account[\w-]*|client_secret[\w.-]*)\.json|\.?(?:credentials|secrets?)(?:\.[\w-]+)?\.(?:json|ya?ml|toml|ini|properties|tfvars))$/,
  ],
  ["netrc", /(?:^|\/)[._]netrc$/],
  ["pgpass", /(?:^|\/)(?:\.pgpass|pgpass\.conf)$/],
];

/** A template that is checked in, source code about such a file, or the labels of a login form. */
const NOT_SECRET =
  /(?:^|[/._-])(?:example|sample|template|tmpl|tpl|dist|defaults|schema)(?:\.\w+)?$|\.(?:[cm]?[jt]s|py|md)$|(?:^|\/)(?:locales?|i18n|lang|translations)\//;

/** The format of the file at a path, if its name says that it holds secrets. */
export function findSecretFormat(path: string): SecretFormat | undefined {
  const end = path.slice(-120).toLowerCase().replaceAll("\\", "/").replace(/~$/, "");
  if (!/env|rc|\.|kubeconfig/.test(end)) return undefined;
  const [format] = FILES.find(([, pattern]) => pattern.test(end)) ?? [];
  return format && !NOT_SECRET.test(end) ? format : undefined;
}

/** What a call's arguments say of the secrets that it reads or writes. */
export interface SecretSource {
  /** The files of secrets that it names. */
  readonly paths: readonly string[];
  readonly formats: readonly SecretFormat[];
  /** Whether a value may come without its name: `maybe` from `cut` or an edit, `surely` from `printenv API_KEY`. */
  readonly bare?: "maybe" | "surely";
}

/** Whether an argument is a patch, in Codex's form or in git's. */
export const isPatch = (text: string) => /^(?:\*\*\* Begin Patch|diff --git |--- )/.test(text);

/** Whether an argument is a command line, by its name. Codex sends a patch as a `command` too. */
export const isCommandLine = (field: string, text: string) =>
  /^(?:command|cmd|script)$/i.test(field) && !isPatch(text);

const PLACE_FIELD =
  /path|file|^(?:ur[il]|source|src|target|dest|destination|glob|include|name|code|args|argv)$/i;
const PATCHED_FILE = /^(?:\*\*\* (?:\w+ File|Move to):|\+\+\+) (.+)/gm;

const LISTS_VARIABLES =
  /(?:^|[\s;&|("'])(?:printenv\b|(?:env(?: -0)?|set|export(?: -p)?|declare -[px]+)[ \t]*(?:$|[|;&)>"'\n])|compose\b[^\n]{0,100} config\b|docker (?:container )?inspect\b|heroku config\b)/;
const PRINTS_VARIABLE =
  /\bprintenv +(\w{1,100})|\b(?:echo|printf) [^\n;&|$]{0,40}\$(?:(\w{1,100})|\{(\w{1,100})\})/g;
const CUTS_VALUES = /\b(?:cut|awk|sed|jq|yq)\b|\bgrep -\w*o|\.vault-token|master\.key/;

/**
 * Finds the files of secrets that a call names, and whether it prints the environment. It goes by words and
 * does not parse the shell, so that it also sees a file behind `docker exec`, `git show` or `python -c`.
 */
export function findSecretSource(args: unknown): SecretSource | undefined {
  const [named, commands]: [string[][], string[]] = [[], []];
  let isEdit = false;
  mapStrings(args, (text, field = "") => {
    isEdit ||= /^(?:old|new)_?(?:str|text)/i.test(field);
    if (isPatch(text))
      named.push([...text.matchAll(PATCHED_FILE)].map(([, path = ""]) => path.trim()));
    else if (isCommandLine(field, text) || PLACE_FIELD.test(field))
      named.push([text, ...text.split(/[\s"'`;&|<>(){},=:?]+/)]);
    if (isCommandLine(field, text)) commands.push(text);
    return text;
  });

  const paths = [...new Set(named.flat())].filter(findSecretFormat);
  const formats = new Set(paths.flatMap((path) => findSecretFormat(path) ?? []));
  const line = commands.join(" ");
  const printsSecret = [...line.matchAll(PRINTS_VARIABLE)].some(([, ...names]) =>
    /password|credential|key/.test(classifyName(names.join("")) ?? ""),
  );
  if (printsSecret || LISTS_VARIABLES.test(line)) formats.add("env");
  if (formats.size === 0) return undefined;
  const mayBeBare = paths.length > 0 && (isEdit || CUTS_VALUES.test(line + paths.join()));
  return {
    paths,
    formats: [...formats],
    bare: printsSecret ? "surely" : mayBeBare ? "maybe" : undefined,
  };
}

/** A part of a text that is a file of secrets. */
export interface SecretSection {
  readonly start: number;
  readonly end: number;
  readonly format: SecretFormat;
}

/** Most texts name no such file. */
const MAY_NAME_A_FILE = /\.env|rc\b|pgpass|credentials|secrets?\.|\.vars|\.cnf/;
/** The header of a file in a diff, a patch or the output of `head`, or the path that `grep` puts before a line. */
const HEADER =
  /^(?:diff --git \S+ (\S+)|(?:\+\+\+|(?:\*\*\* \w+ )?File:) (\S+)|(?:==>|---) (\S+) (?:<==|---)|([^\s:=]{1,300}?)(?::|-\d+-)(?=.))/gm;

/** A path on a line of its own, and then numbered lines, as `rg --heading` and `git grep --heading` print. */
const HEADED_MATCHES = /^(?!\d+[:-])(\S{1,300})(?:\r?\n(?:\d+[:-].*|--$))+/gm;

/** Finds the parts of a diff or of a search's output that come from files of secrets. */
export function findSecretSections(text: string): SecretSection[] {
  if (!MAY_NAME_A_FILE.test(text)) return [];
  const sections: SecretSection[] = [];
  let open: Omit<SecretSection, "end"> | undefined;
  for (const { 0: header, 1: diffed, 2: patched, 3: headed, 4: searched, index } of text.matchAll(
    HEADER,
  )) {
    const format = findSecretFormat(diffed ?? patched ?? headed ?? searched ?? "");
    const start = index + header.length;
    if (searched === undefined) {
      if (open) sections.push({ ...open, end: index });
      open = format && { start, format };
    } else if (format && !open) {
      const end = text.indexOf("\n", start);
      sections.push({ start, end: end === -1 ? text.length : end, format });
    }
  }
  if (open) sections.push({ ...open, end: text.length });
  for (const { 0: whole, 1: path = "", index } of text.matchAll(HEADED_MATCHES)) {
    const format = findSecretFormat(path);
    if (format) sections.push({ start: index + path.length, end: index + whole.length, format });
  }
  return sections;
}
