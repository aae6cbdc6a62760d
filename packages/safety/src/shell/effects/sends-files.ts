import { createForbiddenPathFinder } from "../../paths/paths.js";
import { parseUrl } from "../../provenance/links.js";
import { listDistantAddresses, listSockets, RESOLVERS, usesNetwork } from "../network-use.js";
import { readCode } from "../read-code.js";
import { listReadFiles, parseCopy } from "../read-files.js";
import { getProgram, isKnown, type ShellCommand } from "../script.js";
import { listSecretPlaces } from "../secret-places.js";
import { findUpload, INPUT, type Upload } from "../uploads.js";
import type { Classifier, EffectContext } from "./classifier.js";
import { type Grammar, matchGrammar } from "./grammar.js";
import { describeManagedSecret, listSecretVariables, printsEnvironment } from "./secret-sources.js";

const SECRET = "it sends a secret to another machine";
const FILE = "it sends a file, or a program's output, to another machine";
/** Programs that print only what their words say. */
const PLAIN_PRINTERS = /^(?:echo|printf|yes|true|:|date|sleep|exec|cat|jq|base64|tr|timeout|)$/;
const TUNNELS: Grammar = {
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

/** The part of `sends_files` that holds even for a script which came with the project. */
export const describeSentSecret: Classifier = (command, context) => {
  const code = readCode(command);
  if (code?.addresses)
    return (code.secrets.length > 0 || (code.dumpsEnvironment && code.sends)) &&
      listDistantAddresses(command)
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
  const { words } = command;
  const { script } = context;
  const tunnel = matchGrammar(TUNNELS, [words]);
  if (tunnel) return tunnel;
  if (describeSentSecret(command, context)) return SECRET;
  const code = readCode(command);
  if (code?.sends && usesNetwork(command) && listDistantAddresses(command))
    return code.readsFiles || /\bstdin\b/i.test(words.join()) ? FILE : undefined;
  const upload = findUpload(command, script.settings);
  if (!upload) return undefined;

  const feeders = listFeeders(command, upload);
  const opensSocket = listSockets(command).length > 0;
  // Variables, descriptors and named pipes are not followed, so any other command of the line may fill one.
  const isOpenEnded =
    opensSocket ||
    !isKnown([...words, command.input].join()) ||
    (upload.files.includes(INPUT) && feeders.length === 0);
  const others = isOpenEnded
    ? script.commands.filter((one) => one !== command && !usesNetwork(one))
    : [];
  if (others.some((one) => exposesSecret(one, context)) || sendsSecretVariable(command))
    return SECRET;

  const files = [
    ...upload.files.filter((path) => path !== INPUT),
    ...(upload.files.includes(INPUT) || opensSocket ? listReadFiles(command) : []),
    ...[...feeders, ...(opensSocket ? others : [])].flatMap(listReadFiles),
  ];
  if (upload.isPost)
    return files.some((path) => !isDraft(path, command, context)) ? FILE : undefined;
  const piped =
    upload.files.includes(INPUT) || opensSocket
      ? [...(command.upstream ?? []), ...(opensSocket ? [command] : [])]
      : [];
  if (files.length > 0 || piped.some((one) => !PLAIN_PRINTERS.test(getProgram(one.words))))
    return FILE;
  if (!usesNetwork(command)) return undefined;
  const isInName =
    RESOLVERS.test(getProgram(words)) && words.some((word) => /\0.*\.[a-z]/is.test(word));
  return isInName && script.commands.length > 1
    ? "it puts a program's output in a name that it looks up"
    : undefined;
};

/** The commands whose output a sender is sure to be given. */
const listFeeders = ({ upstream = [], substituted = [] }: ShellCommand, { files }: Upload) => [
  ...(files.includes(INPUT) ? upstream : []),
  ...substituted,
];

const hasSecret = (paths: readonly string[], command: ShellCommand, { where }: EffectContext) =>
  [...paths, ...listReadFiles(command)].some(
    (path) => listSecretPlaces(path, command.folders, where).length > 0,
  );

function exposesSecret(command: ShellCommand, context: EffectContext): boolean {
  const { words, typed = [] } = command;
  const code = readCode(command);
  return (
    hasSecret([...(parseCopy(words)?.sources ?? []), ...(code?.secrets ?? [])], command, context) ||
    describeManagedSecret(command) !== undefined ||
    printsEnvironment(command) ||
    code?.dumpsEnvironment === true ||
    (/^(?:echo|printf|)$/.test(getProgram(words)) && typed.flatMap(listSecretVariables).length > 0)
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
