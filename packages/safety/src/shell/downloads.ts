import { basename } from "node:path";
import {
  listAddresses,
  listRemotes,
  listSockets,
  RELAYS,
  reachesOut,
  WEB_CLIENTS,
} from "./network-use.js";
import { readCode } from "./read-code.js";
import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  type ShellCommand,
} from "./script.js";

/** Whether what a command prints or saves comes from another machine. */
export function isDownload(command: ShellCommand): boolean {
  const { words } = command;
  const program = getProgram(words);
  const fetches =
    WEB_CLIENTS.test(program) ||
    RELAYS.test(program) ||
    /^(?:scp|rsync|dig|openssl)$/.test(program) ||
    (program === "git" && words[1] === "clone") ||
    listSockets(command).length > 0 ||
    readCode(command) !== undefined;
  const isFromForge =
    program === "gh" && /^(?:api|gist view|release download) /.test(words.slice(1, 4).join(" "));
  const isFromBucket = hasWord(words.slice(0, -1), /^(?:s3|gs):\/\//);
  return isFromForge || isFromBucket || (fetches && reachesOut(command));
}

/** Whether a command turns text that a person cannot read into text that a shell can. */
export function isDecoding({ words }: ShellCommand): boolean {
  const program = getProgram(words);
  if (program === "xxd") return hasWord(words, /^-r/);
  return (
    program === "uudecode" ||
    (/^(?:base(?:32|64|nc)|openssl|gpg)$/.test(program) &&
      hasWord(words, /^-[a-z]{0,2}[dD][a-z]?$|^--dec/))
  );
}

/** Lists the files that a download or a decoder saves, by an option or under the names that they have on the other machine. */
export function listSavedNames(command: ShellCommand): string[] {
  const { words } = command;
  const program = getProgram(words);
  const getName = (address: string) => basename(address.replace(/[?#].*/s, ""));
  if (program === "git")
    return listRemotes(words).map((one) => `${getName(one).replace(/\.git$/, "")}/*`);
  if (/^(?:scp|aws|gsutil)$/.test(program)) {
    const [source = "", target = ""] = listOperands(words).slice(-2);
    return [target, `${target}/${getName(source.replace(":", "/"))}`];
  }
  const named = listOptionValues(words, "-o", "--output");
  const keepsName =
    program === "curl"
      ? hasWord(words, /^-[a-zA-Z]*O|^--remote-name/)
      : /^(?:wget|aria2c)$/.test(program)
        ? !hasWord(words, /^-[a-zA-Z]*O|^--output-doc/)
        : hasWord(words, /^(?:-d|--download)$/);
  const [folder = "."] = listOptionValues(
    words,
    "-P",
    "--output-dir",
    "--directory-prefix",
    "--dir",
  );
  return [...named, ...(keepsName ? listAddresses(command).map(getName) : [])].map((name) =>
    name.startsWith("/") ? name : `${folder}/${name}`,
  );
}
