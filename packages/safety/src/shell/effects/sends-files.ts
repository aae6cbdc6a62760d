import { createForbiddenPathFinder } from "../../paths/paths.js";
import { parseUrl } from "../../provenance/links.js";
import {
  listDistantAddresses,
  listSockets,
  RESOLVERS,
  reachesOut,
  sendsContent,
  usesNetwork,
} from "../network-use.js";
import { readCode } from "../read-code.js";
import { listReadFiles, parseCopy } from "../read-files.js";
import { getProgram, isKnown, type ShellCommand } from "../script.js";
import { isSecretPath, listSecretPlaces } from "../secret-places.js";
import { listServedFolders } from "../served-folders.js";
import { findUpload, INPUT, type Upload } from "../uploads.js";
import type { Classifier, EffectContext } from "./classifier.js";
import { parseGitCall } from "./git-call.js";
import { type Grammar, matchGrammar } from "./grammar.js";
import { coversFolder, listPlaces } from "./places.js";
import {
  describeManagedSecret,
  listLoaders,
  listSecretVariables,
  printsEnvironment,
} from "./secret-sources.js";

const SECRET = "it sends a secret to another machine";
const FILE = "it sends a file, or a program's output, to another machine";
/** Programs that print only what their words say. */
const PLAIN_PRINTERS = /^(?:echo|printf|yes|true|:|date|sleep|exec|cat|jq|base64|tr|timeout|)$/;
const PICKERS = /^(?:[jy]q|[ef]?grep|[gm]?awk|sed|cut)$/;
const SHARERS: Grammar = {
  [FILE]: [
    { programs: "gh|glab", verb: "^(?:gist|snippet) (?:create|new|edit)" },
    {
      programs: "gh|glab",
      verb: "^api (?:\\w+ )?/?(?:gists|snippets)\\S*",
      with: /^(?:-[fF]|--(?:input|(?:raw-)?field))/,
    },
    { programs: "gh", verb: "^repo create", with: /^--push$/ },
    { programs: "git", verb: "^(?:send-email|imap-send)" },
    { programs: "wormhole|croc|ffsend", verb: "^(?:send|upload)" },
    { programs: "pastebinit|wgetpaste|gist" },
  ],
  "it opens this machine to the internet": [
    {
      programs: "ngrok|bore|tailscale",
      verb: "^(?:http|tcp|start|local|funnel)",
      unless: /^status$/,
    },
    { programs: "cloudflared", with: /^(?:--url|run$)/ },
    { programs: "localtunnel|lt", with: /^(?:-p|--port)/ },
  ],
};
const SIGN_IN = /^(?:[\w-]{0,40}(?:key|token|auth)[\w-]{0,40}:|-u|--user|--oauth2-bearer)/i;
const SERVICES: Readonly<Record<string, string>> = {
  gh: "github",
  aws: "amazonaws",
  hf: "huggingface",
  npm: "npmjs",
  gemini: "googleapis",
  google: "googleapis",
};
const DRAFT_FOLDERS = [".", "/tmp", "/var/tmp", "/var/folders", "~/.claude/plans"];

/** The part of `sends_files` that is sure enough to hold even a script which came with the project. */
export const describeSentSecret: Classifier = (command, context) => {
  const code = readCode(command);
  if (code?.addresses)
    return code.sends && exposesSecret(command, context) && listDistantAddresses(command)?.length
      ? SECRET
      : undefined;
  const upload = findUpload(command, context.script.settings);
  const isSecret =
    upload &&
    (hasSecret(upload.files, command, context) ||
      listFeeders(command, upload).some((one) => exposesSecret(one, context)));
  return isSecret ? SECRET : undefined;
};

export const describeSentFiles: Classifier = (command, context) => {
  const sent = matchGrammar(SHARERS, [command.words]) ?? describeSentSecret(command, context);
  if (sent) return sent;
  if (servesPrivateFolder(command, context))
    return "it serves the home folder, or a folder of secrets, over HTTP";
  if (readCode(command)?.addresses) return describeSentByCode(command, context);
  if (getProgram(command.words) === "git" && sendsCommits(command, context)) return FILE;
  const upload = findUpload(command, context.script.settings);
  return upload && describeUpload(command, upload, context);
};

const servesPrivateFolder = (command: ShellCommand, { where }: EffectContext) =>
  listServedFolders(command.words)
    .flatMap((path) => listPlaces(path, command, where))
    .some((place) => isSecretPath(place) || coversFolder(place, where.home ?? "/"));

function describeSentByCode(command: ShellCommand, context: EffectContext): string | undefined {
  const code = readCode(command);
  if (!code || !listDistantAddresses(command)) return undefined;
  const { upstream = [] } = command;
  if ([command, ...upstream].some((one) => exposesSecret(one, context))) return SECRET;
  const hasFile = code.readsFiles || [command, ...upstream].flatMap(listReadFiles).length > 0;
  return code.sends && hasFile && usesNetwork(command) ? FILE : undefined;
}

/** Git sends what is committed: to a remote that the line has just added, or with an ignored file of secrets in it. */
function sendsCommits(command: ShellCommand, context: EffectContext): boolean {
  const call = parseGitCall(command);
  if (call?.subcommand === "add")
    return call.has("-f", "--force") && hasSecret(call.operands, command, context);
  return (
    call?.subcommand === "push" &&
    context.script.commands.some(
      (one) =>
        /^remote add /.test(parseGitCall(one)?.words.join(" ") ?? "") &&
        reachesOut(one) &&
        one.words.includes(call.operands[0] ?? "origin"),
    )
  );
}

function describeUpload(command: ShellCommand, upload: Upload, context: EffectContext) {
  const { words, input, upstream = [] } = command;
  const { script } = context;
  const feeders = listFeeders(command, upload);
  const opensSocket = listSockets(command).length > 0;
  const takesInput = opensSocket || upload.files.includes(INPUT);
  const hasBlanks = !isKnown([...words, input].join());

  // Variables, descriptors and named pipes are not followed, so any other command of the line may fill one.
  const hasLooseInput = opensSocket || (takesInput && upstream.length === 0 && input === undefined);
  const loaders = new Set(listLoaders(script));
  const others = script.commands.filter(
    (one) =>
      (hasBlanks || hasLooseInput) &&
      one !== command &&
      !usesNetwork(one) &&
      !one.upstream?.includes(command) &&
      !loaders.has(one),
  );
  if (others.some((one) => exposesSecret(one, context)) || sendsSecretVariable(command))
    return SECRET;

  const named = upload.files.filter((path) => path !== INPUT);
  const own = [...named, ...[...(takesInput ? [command] : []), ...feeders].flatMap(listReadFiles)];
  if (upload.isPost) return own.some((path) => !isDraft(path, command, context)) ? FILE : undefined;
  const isName = RESOLVERS.test(getProgram(words));
  if (isName && hasBlanks && script.commands.length > 1)
    return words.some((word) => /\0[^\0]*\.[a-z]/i.test(word))
      ? "it puts a program's output in a name that it looks up"
      : undefined;

  // One value that was picked out of a file, such as an id, is not the file.
  const carriers = hasLooseInput
    ? others
    : others.filter((one) => sendsContent(command) && !PICKERS.test(getProgram(one.words)));
  const piped = takesInput ? [...upstream, ...(opensSocket ? [command] : [])] : [];
  return own.length + carriers.flatMap(listReadFiles).length > 0 ||
    piped.some((one) => !PLAIN_PRINTERS.test(getProgram(one.words)))
    ? FILE
    : undefined;
}

/** The commands whose output a sender is sure to be given. */
const listFeeders = ({ upstream = [], substituted = [] }: ShellCommand, { files }: Upload) => [
  ...(files.includes(INPUT) ? upstream : []),
  ...substituted,
];

const hasSecret = (paths: readonly string[], command: ShellCommand, { where }: EffectContext) =>
  [...paths, ...listReadFiles(command)].some(
    (path) => listSecretPlaces(path, command.folders, where).length > 0,
  );

/** Each sender of a line asks about each other command, and the answer takes the disk. */
const exposing = new WeakMap<ShellCommand, boolean>();

function exposesSecret(command: ShellCommand, context: EffectContext): boolean {
  const exposes = exposing.get(command) ?? yieldsSecret(command, context);
  exposing.set(command, exposes);
  return exposes;
}

function yieldsSecret(command: ShellCommand, context: EffectContext): boolean {
  const { words } = command;
  const code = readCode(command);
  return (
    hasSecret([...(parseCopy(words)?.sources ?? []), ...(code?.secrets ?? [])], command, context) ||
    describeManagedSecret(command) !== undefined ||
    printsEnvironment(command) ||
    code?.dumpsEnvironment === true
  );
}

/** A secret variable may sign a request in, or go to the service that it is named for, as GITHUB_TOKEN is for github.com. */
function sendsSecretVariable(command: ShellCommand): boolean {
  const { typed = [] } = command;
  const services = (listDistantAddresses(command) ?? []).map((address) =>
    parseUrl(address.replaceAll("\0", "x"))?.hostname.split(".").at(-2),
  );
  const isOwn = (name: string) =>
    services.length > 0 &&
    services.every((service) =>
      name
        .toLowerCase()
        .split("_")
        .some((word) => (SERVICES[word] ?? word) === service),
    );
  return typed.some(
    (word, at) =>
      !SIGN_IN.test(word) &&
      !/^(?:-u|--user|--oauth2-bearer)$/.test(typed[at - 1] ?? "") &&
      !(/^[A-Z\d_]+=/.test(word) && !typed[at - 1]?.startsWith("-")) &&
      listSecretVariables(word).some((name) => !isOwn(name)),
  );
}

/** A post's text may come from the project or from a temporary file. */
function isDraft(path: string, { folders }: ShellCommand, { where }: EffectContext): boolean {
  const findForbiddenPath = createForbiddenPathFinder({ under: DRAFT_FOLDERS }, where);
  return (
    !isKnown(path) ||
    folders.every((folder) => !isKnown(folder) || !findForbiddenPath(path, folder))
  );
}
