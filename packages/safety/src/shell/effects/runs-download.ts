import { isDecoding, isDownload } from "../downloads.js";
import { findWrittenFile } from "../file-writes.js";
import { listSockets } from "../network-use.js";
import { findInlineCode, isShell, listRunFiles } from "../programs.js";
import { readCode } from "../read-code.js";
import { getProgram, hasWord, isKnown, listOperands, type ShellCommand } from "../script.js";
import { INTERPRETERS } from "../wrappers.js";
import type { Classifier } from "./classifier.js";

const RUNS_TEXT = "it runs code that was downloaded or decoded";
const REMOTE_CONTROL = "it lets another machine run commands here";

export const describeRunDownload: Classifier = (command, context) => {
  const { words, upstream = [], substituted = [] } = command;
  const { commands } = context.script;
  const program = getProgram(words);
  if (servesProgram(command)) return REMOTE_CONTROL;
  if (readCode(command)?.runsForeignText) return RUNS_TEXT;
  if (/^p(?:wsh|owershell)$/.test(program) && hasWord(words, /^-e(?:c|n\w*)?$/i)) return RUNS_TEXT;

  const files = listRunFiles(command);
  const isRunner = isShell(command) || INTERPRETERS.test(program) || program === "eval";
  if (/^(?:https?|git\+https?):\/\//.test(files.at(-1)?.path ?? "")) return RUNS_TEXT;
  if (files.some(({ path }) => findWrittenFile(path, command, context)?.isDownloaded))
    return RUNS_TEXT;
  if (!isRunner) return undefined;

  const isForeign = (one: ShellCommand) => isDownload(one) || isDecoding(one);
  const code = findInlineCode(command);
  const isMadeWhole = /^\s*\0\s*$/.test(code ?? words.at(-1) ?? "") && files.length === 0;
  const readsDescriptor = files.some(({ path }) => /^\/(?:dev|proc)\//.test(path));
  const readsInput =
    code === undefined &&
    command.input === undefined &&
    (listOperands(words, ["-o", "-euo", "-eo"]).length === 0 || hasWord(words, /^-[a-z]*s$/));
  if ((readsInput || readsDescriptor) && commands.some((one) => listSockets(one).length > 0))
    return REMOTE_CONTROL;
  const feeders = [
    ...(readsInput || readCode(command)?.evaluates ? upstream : []),
    ...(program === "eval" && !isKnown(words.join()) ? substituted : []),
    ...(isMadeWhole || readsDescriptor ? commands : []),
  ];
  return feeders.some((one) => one !== command && isForeign(one)) ? RUNS_TEXT : undefined;
};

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
