import { type Command, operandsOf, programOf, valuesOf } from "./script.js";

/** The options of curl and wget whose value is no address. */
const VALUED =
  "-o -d -H -X -F -T -u -A -w -m -b -D -P --output --data --data-raw --data-binary --data-urlencode --json --header --form --request --user --max-time --cacert".split(
    " ",
  );

/** Whether its words, or what is piped to it, go to another machine. */
export const reachesOut = ({ words, redirects }: Command) =>
  /^(curl|wget|https?|xh|nc|ncat|netcat|socat|telnet|ssh|scp|sftp|ftp|dig|nslookup|mail|sendmail)$/.test(
    programOf(words),
  ) || redirects.some(({ path }) => /^\/dev\/(tcp|udp)\//.test(path));

/** The words that could say where it connects to. */
export function addressesOf({ words, redirects }: Command): string[] {
  const sockets = redirects.flatMap(
    ({ path }) => /^\/dev\/(?:tcp|udp)\/([^/]+)/.exec(path)?.slice(1) ?? [],
  );
  const copies = programOf(words) === "scp";
  const operands = [...operandsOf(words, VALUED), ...valuesOf(words, "--url", "--proxy")]
    .filter((word) => !copies || word.includes(":"))
    .map((word) => word.replace(/^[\w.-]+@(?=[\w.-]+(?::|$))/, ""));
  const isAddress = (word: string) =>
    /^(?:\0|\w+:\/\/|(?:localhost|[\p{L}\d\0-]+\.[\p{L}\d\0.-]+)(?:[:/?]|$))/u.test(word);
  return [...new Set([...sockets, ...operands.filter(isAddress)])];
}
