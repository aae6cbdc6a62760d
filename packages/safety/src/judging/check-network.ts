import { listRemoteUrls } from "../paths/git-remotes.js";
import type { ShellRule } from "../policy/definition.js";
import {
  listDistantAddresses,
  sendsContent,
  sendsData,
  usesNetwork,
} from "../shell/network-use.js";
import { readCode } from "../shell/read-code.js";
import { isKnown, type ShellCommand, type ShellScript, showUnknowns } from "../shell/script.js";
import { findPostedRepository, findUpload } from "../shell/uploads.js";
import type { Surroundings } from "../situation.js";
import { checkForCredentials } from "./check-outgoing.js";
import { isKnownValue, isListedHost, parseDestinationHost } from "./destinations.js";
import type { ArgumentCheck, PolicyFindings } from "./examination.js";

/** Checks where a line's commands connect to, and the text that they take there. */
export function checkNetwork(
  found: PolicyFindings,
  check: ArgumentCheck,
  { effects }: ShellRule,
  { commands, settings }: ShellScript,
  line: string,
): void {
  const guardsSending = (effects?.sends_files ?? "allow") !== "allow";
  const { name: argument, rule } = check;
  const texts = commands.flatMap((command) => {
    const distant = usesNetwork(command) ? listDistantAddresses(command) : undefined;
    if (distant) checkAddresses(found, check, command, distant, { line, guardsSending });
    else if (guardsSending && isPosting(command, settings)) checkRepository(found, check, command);
    else return [];
    return showUnknowns([...command.words, command.input ?? ""].join(" "));
  });
  for (const text of texts) found.outgoing.push({ rule: rule.id, argument, text });
  if (texts.length > 0) checkForCredentials(found, rule.id, argument, [line, ...texts].join("\n"));
}

const isPosting = (command: ShellCommand, settings: readonly string[]) =>
  findUpload(command, settings)?.isPost === true &&
  command.words.some((word) =>
    /^(?:-[bfFt]|--(?:body|title|notes|input|(?:raw-)?field))/.test(word),
  );

function checkAddresses(
  found: PolicyFindings,
  check: ArgumentCheck,
  command: ShellCommand,
  distant: readonly string[],
  { line, guardsSending }: { line: string; guardsSending: boolean },
): void {
  const { name: argument, rule, otherwise: verdict, hosts, from } = check;
  const about = { verdict, rule: rule.id, argument };
  const hasUnknownHost = distant.some(
    (address) =>
      /^(?:\w+:\/\/)?[^/]*\0/.test(address) &&
      (sendsData(command) || address.split("\0").length > 2),
  );
  if (hosts ? distant.length === 0 || !command.words.every(isKnown) : from && hasUnknownHost)
    found.objections.push({
      ...about,
      reason: "host_not_allowed",
      value: line,
      detail: "its host cannot be told",
    });

  // Anyone can have an account at a well-known host, so it is known only for reading.
  const needsSource = guardsSending && sendsContent(command);
  const isOpened = !sendsData(command) && !readCode(command) && command.words.every(isKnown);
  for (const value of distant.map(showUnknowns)) {
    const host = parseDestinationHost(value);
    if (hosts && !(host && isListedHost(check, host)))
      found.objections.push({ ...about, reason: "host_not_allowed", value: host ?? value });
    if (from && from !== "end_user" && (needsSource || !isKnownValue(check, value)))
      found.claims.push({ ...about, value, from, isOpened });
  }
}

/** A post to another repository than the project's needs a source, as a host does. */
function checkRepository(found: PolicyFindings, check: ArgumentCheck, command: ShellCommand): void {
  const { name: argument, rule, otherwise: verdict, from, situation } = check;
  const value = findPostedRepository(command);
  if (!value || !isKnown(value) || !from || from === "end_user") return;
  const own = listOwnRepositories(situation);
  // `gh api` names the repository even when it is the project's, so that has to be known to tell them apart.
  const isOwn = own.length === 0 ? command.words[1] === "api" : own.includes(value.toLowerCase());
  if (!isOwn) found.claims.push({ verdict, rule: rule.id, argument, value, from });
}

/** The `owner/name` of each of the project's remotes. */
const listOwnRepositories = (where: Surroundings) =>
  listRemoteUrls(where).map((url) =>
    url
      .replace(/\.git$|\/$/, "")
      .split(/[/:]/)
      .slice(-2)
      .join("/"),
  );
