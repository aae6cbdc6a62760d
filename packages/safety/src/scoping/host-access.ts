import { parseDestinationHost } from "../judging/destinations.js";
import type { JsonField } from "../policy/fields.js";
import { findLinks, parseUrl } from "../provenance/links.js";
import { listAddresses, sendsContent, usesNetwork } from "../shell/network-use.js";
import { getProgram, isKnown, type ShellCommand } from "../shell/script.js";

/** What a call does at a host: it only fetches pages, or it makes a request with a body. Anything else is undefined. */
export type HostAccess = "read" | "send" | undefined;

export const parseHost = (address: string) => parseDestinationHost(address)?.replace(/^www\./, "");

/** A query can carry data out, and so can a login or a long name. One such as `?page=2` has no room for any. */
function isPlainLink(link: string): boolean {
  const url = parseUrl(link);
  return (
    url !== undefined &&
    !url.username &&
    !url.password &&
    /^(?:[?&][\w-]{1,12}=[\w.-]{0,5}){0,3}$/.test(url.search) &&
    url.pathname.length <= 200 &&
    !/[^/._-]{48}/.test(url.pathname)
  );
}

/** The options of curl and wget that add nothing to a request. */
const QUIET_OPTION =
  /^(?:-[sSLfIiOoqvkm#]+-?|--(?:silent|show-error|location|fail|head|include|output|output-document|remote-name|quiet|verbose|compressed|max-time|connect-timeout|retry)(?:=.*)?|-)$/;

export function findShellAccess(commands: readonly ShellCommand[], host: string): HostAccess {
  const naming = commands.filter(({ words, input = "" }) =>
    [...words, input].some((word) => word.toLowerCase().includes(host)),
  );
  const isHttp = (command: ShellCommand) =>
    usesNetwork(command) && /^(?:curl|wget)$/.test(getProgram(command.words));
  if (naming.length === 0 || !naming.every(isHttp)) return undefined;
  if (naming.some(({ words }) => words.some((word) => /^(?:-\w*X|--\w+=)?delete$/i.test(word))))
    return undefined;
  if (naming.some(sendsContent)) return "send";
  const onlyFetches = (command: ShellCommand) =>
    command.words.every((word) => isKnown(word) && (word[0] !== "-" || QUIET_OPTION.test(word))) &&
    listAddresses(command).every(isPlainLink);
  return naming.every(onlyFetches) ? "read" : undefined;
}

const LINK_ARGUMENT = /(?:ur[li]s?|links?|href|endpoint)$/i;
/** These stay with the tool, which applies them to the page that it has fetched. */
const READING_ARGUMENT = /^(?:prompt|format|selector)$/i;

/** For a tool that connects to the link in `argument`. */
export function findToolAccess(fields: readonly JsonField[], argument: string): HostAccess {
  const own = fields.filter(({ path }) => `${path.join(".")}.`.startsWith(`${argument}.`));
  const others = fields.filter((field) => !own.includes(field) && !field.isEmpty);
  if (!LINK_ARGUMENT.test(argument) && !(argument === "prompt" && others.length === 0))
    return undefined;
  const addsNothing = ({ path, text }: JsonField) =>
    READING_ARGUMENT.test(path.join(".")) || /^(?:get|head|true|false|\d{0,6})$/i.test(text);
  if (!others.every(addsNothing)) return "send";
  const links = own.flatMap(({ text }) => (argument === "prompt" ? findLinks(text) : text));
  return links.every(isPlainLink) ? "read" : undefined;
}
