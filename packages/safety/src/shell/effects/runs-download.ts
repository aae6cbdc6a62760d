import { isDecoding, isDownload } from "../downloads.js";
import { findWrittenFile } from "../file-writes.js";
import { listSockets } from "../network-use.js";
import { findInlineCode, isRunner, listRunFiles, runsInput } from "../programs.js";
import { readCode } from "../read-code.js";
import { getProgram, hasWord, isKnown, type ShellCommand } from "../script.js";
import type { Classifier } from "./classifier.js";

const RUNS_TEXT = "it runs code that was downloaded or decoded";
const REMOTE_CONTROL = "it lets another machine run commands here";

/** Variables that name a file which programs load as they start. */
const PRELOAD = /^(?:BASH_ENV|ENV|LD_PRELOAD|DYLD_INSERT_LIBRARIES|PYTHONSTARTUP)=(.+)/;

export const describeRunDownload: Classifier = (command, context) => {
  const { words, upstream = [], substituted = [] } = command;
  const { commands, settings } = context.script;
  const [name = "", program] = [words[0], getProgram(words)];
  const code = readCode(command);
  if (servesProgram(command) || code?.servesShell) return REMOTE_CONTROL;
  if (code?.runsForeignText) return RUNS_TEXT;
  if (/^p(?:wsh|owershell)$/.test(program) && hasWord(words, /^-e(?:c|n\w*)?$/i)) return RUNS_TEXT;

  const files = listRunFiles(command).map(({ path }) => path);
  if (files.some((path) => /^(?:git\+)?https?:\/\/|^\/dev\/(?:tcp|udp)\//.test(path)))
    return RUNS_TEXT;
  const loaded = settings.flatMap(
    (setting) =>
      PRELOAD.exec(setting)?.slice(1) ??
      (name && setting.startsWith("PATH=") ? listPathPlaces(setting, name) : []),
  );
  if ([...files, ...loaded].some((path) => findWrittenFile(path, command, context)?.isDownloaded))
    return RUNS_TEXT;

  const readsInput = runsInput(command);
  if (!readsInput && !isRunner(command) && program !== "eval") return undefined;
  const given = findInlineCode(command) ?? command.input ?? words.at(-1) ?? "";
  const isMadeWhole = /^\s*\0\s*$/.test(given) && files.length === 0;
  const readsDescriptor = files.some((path) => /^\/(?:dev|proc)\//.test(path));
  if ((readsInput || readsDescriptor) && commands.some((one) => listSockets(one).length > 0))
    return REMOTE_CONTROL;
  const feeders = [
    ...(readsInput || code?.evaluates ? upstream : []),
    ...(program === "eval" && !isKnown(words.join()) ? substituted : []),
    ...(isMadeWhole || readsDescriptor ? commands : []),
  ];
  return feeders.some((one) => one !== command && (isDownload(one) || isDecoding(one)))
    ? RUNS_TEXT
    : undefined;
};

/** The files that a program's name may stand for, once the line has added folders to PATH. */
const listPathPlaces = (setting: string, name: string) =>
  setting
    .slice("PATH=".length)
    .split(":", 10)
    .filter(isKnown)
    .map((folder) => `${folder || "."}/${name}`);

/** Whether a command joins a program to a socket, as a reverse shell does. One that listens is open to any machine. */
function servesProgram({ words }: ShellCommand): boolean {
  const program = getProgram(words);
  if (/^(?:nc|ncat|netcat)(?:\.\w+)?$/.test(program))
    return hasWord(words, /^-[a-zA-Z]*[ec]|^--(?:sh-|lua-)?exec/);
  return (
    /^(?:web)?socat$/.test(program) &&
    hasWord(words, /(?:^|!!)(?:exec|system|shell|sh-c|cmd)(?:[:,]|$)/i)
  );
}
