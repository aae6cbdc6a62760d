import type { Words } from "./script.js";
import { getProgram, listOperands, listOptionValues, type ShellCommand } from "./script.js";

/** For each program, the options whose value is not an address. */
const VALUED = new Map([
  [
    "curl",
    "-o -d -H -X -F -T -u -A -w -m -b -c -D --output --data --data-raw --data-binary --data-urlencode --json --header --form --request --user --max-time --cacert",
  ],
  ["wget", "-O -o -P -T -U --output-document --header --post-data --post-file"],
  ["ssh", "-i -F"],
]);

/** Whether a command sends its words, or its input, to another machine. */
export const usesNetwork = ({ words, redirects }: ShellCommand) =>
  /^(curl|wget|https?|xh|nc|ncat|netcat|socat|telnet|ssh|scp|sftp|ftp|dig|nslookup|mail|sendmail)$/.test(
    getProgram(words),
  ) ||
  listRemotes(words).length > 0 ||
  redirects.some(({ path }) => /^\/dev\/(tcp|udp)\//.test(path));

/** Lists the remotes that git or rsync is told to connect to. */
function listRemotes(words: Words): string[] {
  const isTransfer =
    getProgram(words) === "git"
      ? words.some((word) => /^(clone|fetch|pull|push|ls-remote|remote)$/.test(word))
      : getProgram(words) === "rsync";
  const remotes = isTransfer
    ? listOperands(words, ["-m", "-c"]).filter((word) =>
        /^(?:(?!file:)\w+:\/\/|(?:[\w.-]+@)?[\w-]+\.[\w.-]+:)/.test(word),
      )
    : [];
  return remotes.map((word) =>
    word.replace(/^(\w+:\/\/)?(?:[\w.-]+@)?([\w.-]+):(?!\d+\/|\/\/)/, "$1$2/"),
  );
}

/** Whether a command sends more than the address that it connects to. */
export const sendsData = ({ words }: ShellCommand) =>
  !/^(curl|wget)$/.test(getProgram(words)) ||
  words.some((word) => /^(-[a-zA-Z]*[dFTH]|--(data|form|json|upload|post|header))/.test(word));

/** Lists the words that could say where a command connects to. */
export function listAddresses({ words, redirects }: ShellCommand): string[] {
  const sockets = redirects.flatMap(
    ({ path }) => /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.slice(1) ?? [],
  );
  if (listRemotes(words).length > 0) return listRemotes(words);
  const copies = getProgram(words) === "scp";
  const operands = [
    ...listOperands(words, VALUED.get(getProgram(words))?.split(" ")),
    ...listOptionValues(words, "--url", "--proxy"),
  ]
    .filter((word) => !copies || word.includes(":"))
    .map((word) => word.replace(/^[\w.-]+@(?=[\w.-]+(?::|$))/, ""));
  const isAddress = (word: string) =>
    /^(?:\0|\w+:\/\/|(?:localhost|[\p{L}\d\0-]+\.[\p{L}\d\0.-]+)(?:[:/?]|$))/u.test(word);
  return [...new Set([...sockets, ...operands.filter(isAddress)])];
}
