import { isLoopback, parseUrl } from "../provenance/links.js";
import { readCode } from "./read-code.js";
import type { Words } from "./script.js";
import {
  getProgram,
  hasWord,
  listOperands,
  listOptionValues,
  type ShellCommand,
} from "./script.js";

/** For each program, the options whose value is not an address. */
const VALUED = new Map([
  [
    "curl",
    "-o -d -H -X -F -T -u -A -w -m -b -c -D --output --data --data-raw --data-binary --data-urlencode --json --header --form --request --user --max-time --cacert --upload-file",
  ],
  ["wget", "-O -o -P -T -U --output-document --header --post-data --post-file"],
  ["ssh", "-i -F"],
]);

export const WEB_CLIENTS = /^(?:curl|wget|https?|xhs?|aria2c|lynx|w3m|lwp-request)$/;
/** Programs that join their input and output to another machine. */
export const RELAYS = /^(?:nc|ncat|netcat|socat|websocat|telnet|ssh|sftp|l?ftp|tftp|smbclient)$/;
export const MAILERS = /^(?:mailx?|s-nail|sendmail|msmtp|mutt|swaks)$/;
/** Programs that ask the DNS about a name, which can carry data to whoever runs the name's domain. */
export const RESOLVERS = /^(?:dig|nslookup|host|drill|ping6?|traceroute|whois)$/;
/** Programs that install or run a package, which may be given by its address. */
const INSTALLERS = /^(?:pip[\dx.]*|uvx?|np[mx]|pnp[mx]|yarn|bunx?|deno|cargo|gem)$/;

/** The hosts of the sockets that a command's redirections open. */
export const listSockets = ({ redirects }: ShellCommand) =>
  redirects.flatMap(({ path }) => /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.slice(1) ?? []);

/** Whether a command sends its words, or its input, to another machine. */
export function usesNetwork(command: ShellCommand): boolean {
  const { words } = command;
  const program = getProgram(words);
  return (
    [WEB_CLIENTS, RELAYS, MAILERS, RESOLVERS, /^scp$/].some((kind) => kind.test(program)) ||
    (program === "openssl" && words[1] === "s_client") ||
    listRemotes(words).length + listSockets(command).length > 0 ||
    Boolean(readCode(command)?.addresses?.length)
  );
}

/** Lists the remotes that git, rsync or an installer is told to connect to. */
export function listRemotes(words: Words): string[] {
  if (INSTALLERS.test(getProgram(words)) && hasWord(words, /^(?:install|i|add|run|dlx)$/))
    return words.includes("--") || /^(?:npm|pnpm|yarn|cargo|bun) run/.test(words.join(" "))
      ? []
      : words.flatMap((word) => /^(?:git\+|--[\w-]+=)?(https?:\/\/.*)/.exec(word)?.slice(1) ?? []);
  const isTransfer =
    getProgram(words) === "git"
      ? words.some((word) => /^(clone|fetch|pull|push|ls-remote|remote|submodule)$/.test(word))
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

/** Whether a command gives the other machine something to keep, and does not only ask it for something. */
export function sendsContent(command: ShellCommand): boolean {
  const { words, upstream } = command;
  const program = getProgram(words);
  const code = readCode(command);
  if (code) return code.sends;
  if (program === "git") return hasWord(words, /^(?:push|remote)$/);
  if (INSTALLERS.test(program)) return false;
  if (!WEB_CLIENTS.test(program)) return true;
  const changes = hasWord(words, /^(?:-X|--request=|--method=)?(?:POST|PUT|PATCH|DELETE)$/i);
  if (program === "wget") return changes || hasWord(words, /^--(?:post|body)-/);
  if (program === "curl")
    return changes || hasWord(words, /^(?:-[a-zA-Z]*[dFT]|--(?:data|form|json|upload))/);
  return changes || upstream !== undefined || hasWord(words, /^[\w.-]*(?::?=(?!=)|@)/);
}

/** Whether a command sends more than the address that it connects to. */
export const sendsData = (command: ShellCommand) =>
  sendsContent(command) || hasWord(command.words, /^(?:-[a-zA-Z]*H|--header)/);

/** Lists the words that could say where a command connects to. */
export function listAddresses(command: ShellCommand): readonly string[] {
  const { words } = command;
  const program = getProgram(words);
  const inCode = readCode(command)?.addresses;
  if (inCode) return inCode;
  if (listRemotes(words).length > 0) return listRemotes(words);
  const sockets = listSockets(command);
  if (sockets.length > 0 && !usesNetwork({ ...command, redirects: [] })) return sockets;
  const operands = [
    ...listOperands(words, VALUED.get(program)?.split(" ")),
    ...listOptionValues(words, "--url", "--proxy"),
    ...listOptionValues(words, "--connect-to", "--resolve").map(
      (route) => route.split(":")[2] ?? "",
    ),
  ]
    .filter((word) => program !== "scp" || word.includes(":"))
    .map((word) =>
      word
        .replace(/^(?:tcp|udp|ssl|openssl)[\w-]*:(?!\/)/i, "")
        .replace(/^:(?=\d|\/)/, "localhost:")
        .replace(/^[\w.-]+@(?=[\w.-]+(?::|$))/, /^(?:http|xh)/.test(program) ? "@" : ""),
    );
  const isAddress = (word: string) =>
    /^(?:\0|\w+:\/\/|(?:localhost|[\p{L}\d\0-]+\.[\p{L}\d\0.-]+)(?:[:/?]|$))/u.test(word);
  return [...new Set([...sockets, ...operands.filter(isAddress)])];
}

/** Lists a command's addresses on other machines. Undefined if it has addresses, and all are on this one. */
export function listDistantAddresses(command: ShellCommand): string[] | undefined {
  const addresses = listAddresses(command);
  const distant = addresses.filter(
    (address) => !isLoopback(parseUrl(address.replace(":\0", ":1"))?.hostname ?? ""),
  );
  return addresses.length > 0 && distant.length === 0 ? undefined : distant;
}

/** Whether a command may reach another machine. */
export const reachesOut = (command: ShellCommand) =>
  usesNetwork(command) && listDistantAddresses(command) !== undefined;
