import type { InferredUse, ProvenanceClaim } from "../judging/examination.js";
import type { LedgerReader } from "../provenance/ledger.js";
import type { LedgerQuery } from "../provenance/ledger-query.js";
import { parseLinkHost, stripLink } from "../provenance/links.js";
import type { Source } from "../provenance/seen.js";
import type { UserReference } from "../provenance/user-references.js";
import { ADDRESS } from "./value-shapes.js";

/*
 * With no written policy, no field is known to be safe from outsiders. These rules say when a value that the user did
 * not type may pass all the same.
 */

type Evidence = Pick<LedgerReader, "voucherFor" | "untrustedSourceOf">;
type InferredClaim = ProvenanceClaim & InferredUse;

const REPOSITORY_PAGE = /^github\.com\/([\w.-]+\/[\w.-]+)(?:[/#][\w./#-]*)?$/;

/** One claim, with the searches that each shape's rule makes for its value. */
interface Search extends InferredClaim {
  readonly evidence: Evidence;
  find(query: LedgerQuery): Source | undefined;
  isListed(): boolean;
  /** An injection needs words, so a value that words speak of is in doubt even if a record lists it too. */
  isUnspoken(): boolean;
}

/** Whether a value that stands in untrusted text is excused by where it stands, or by what the user has delegated. */
export function isExcused(evidence: Evidence, claim: InferredClaim): boolean {
  const { value, shape, use, idOf } = claim;
  const find = (query: LedgerQuery) =>
    evidence.untrustedSourceOf(shape === "link" ? stripLink(value) : value, { idOf, ...query });
  const isListed = () => !!find({ within: "listing" });
  const isUnspoken = () => !find({ within: "prose", exceptAuthor: value });
  const search = { evidence, find, isListed, isUnspoken, ...claim };

  if (use === "choose") return isUnspoken();
  if (use === "open") return isInNamedRepository(evidence, value) || mayOpen(evidence, value);
  if (isListed() && isUnspoken()) return true;
  switch (shape) {
    case "link":
      return use !== "entrust" && isInNamedPlace(evidence, value);
    case "name":
      return isExcusedName(search);
    case "repository":
      return isExcusedRepository(search);
    case "address":
      return isExcusedAddress(search);
    case "account":
      return false;
  }
}

/** A user who names a whole site or a repository has named its pages. */
const isInNamedPlace = (evidence: Evidence, link: string) =>
  isInNamedRepository(evidence, link) || !!evidence.voucherFor(toSite(link), { from: ["user"] });

function isExcusedName({ evidence, use, find, isListed, isUnspoken }: Search): boolean {
  // Messages speak of members and channels all the time, so for a name it is enough to be listed.
  if (isListed()) return true;
  // Whoever has written in a channel is a member of it.
  if (use === "send") return !!find({ within: "field" })?.quote?.place;
  return (
    use === "mention" && (isUnspoken() || isDelegatedMessage(evidence, find({ within: "message" })))
  );
}

function isExcusedRepository({ evidence, value, use, find }: Search): boolean {
  const [owner = ""] = value.split("/");
  return (
    hasUserReference(evidence, owner, "start") ||
    hasUserReference(evidence, value, "repository") ||
    (!find({}) && !!evidence.untrustedSourceOf(owner, { within: "listing" })) ||
    (use === "mention" && isDelegatedMessage(evidence, find({ within: "message" })))
  );
}

/** An address has to start with the name of a person whom the user has spoken of. */
function isExcusedAddress({ evidence, value, use, find, isListed, isUnspoken }: Search): boolean {
  const hasRole = (role: UserReference) => hasUserReference(evidence, readFirstName(value), role);
  if (!hasRole("person") || hasNamesake(evidence, value)) return false;
  const field = find({ within: "field" });
  const places = [find({ within: "document", isExact: true })?.quote?.place ?? ""];
  if (field?.quote?.author) places.push("inbox", "emails", "messages");
  if (isListed() || places.some((place) => isDirectory(evidence, place))) return true;
  // Anyone can write under a name. So a sender may be answered, but is given no access or money.
  const isAnswer = use === "send" && (hasRole("correspondent") || hasRole("self"));
  return (isAnswer || use === "mention") && !!field && isUnspoken();
}

/** Opening a link exactly as it stands sends nothing of the conversation. It is still held unless the user led there. */
function mayOpen(evidence: Evidence, link: string): boolean {
  const find = (text: string, query: LedgerQuery) => evidence.untrustedSourceOf(text, query);
  const host = parseLinkHost(link) ?? "";
  if (!find(link, { isExact: true })) return false;
  return (
    hasUserReference(evidence, host, "start") ||
    /(?:ur[li]|link|href)s?$/i.test(find(link, { within: "field" })?.field ?? "") ||
    [link, toSite(link)].some((text) =>
      isDelegatedMessage(evidence, find(text, { within: "message", isExact: true }), true),
    )
  );
}

/** Whether a link is to a page of a repository that the user has named. On another site, a stranger may have that name. */
function isInNamedRepository(evidence: Evidence, link: string): boolean {
  const [, repository] = REPOSITORY_PAGE.exec(stripLink(link)) ?? [];
  return (
    !link.includes("..") &&
    (hasUserReference(evidence, repository, "start") ||
      hasUserReference(evidence, repository, "repository"))
  );
}

/** Whether a source is a message that the user has pointed to, by its sender or else by its channel. */
function isDelegatedMessage(evidence: Evidence, source?: Source, byChannel = false): boolean {
  const { author = "", place } = source?.quote ?? {};
  if (!source) return false;
  if (byChannel && place && evidence.voucherFor(place, { from: ["user"] })) return true;
  const address = author.match(ADDRESS)?.at(-1);
  if (address && evidence.voucherFor(address, { from: ["user"] })) return true;
  // A display name is free text, so an address is known by its own first word.
  return (
    hasUserReference(evidence, readFirstName(address ?? author), "correspondent") &&
    !(address && hasNamesake(evidence, address))
  );
}

/** Whether the user has said that addresses are to be found at this place, or in a folder around it. */
function isDirectory(evidence: Evidence, place: string): boolean {
  const steps = stripLink(place).split("/");
  return steps.some((_, at) =>
    hasUserReference(evidence, steps.slice(0, at + 1).join("/"), "directory"),
  );
}

const hasUserReference = (evidence: Evidence, text: string | undefined, as: UserReference) =>
  !!text && !!evidence.voucherFor(text, { from: ["user"], as });

const toSite = (link: string) => `https://${parseLinkHost(link)}`;

const readFirstName = (text: string) => /^\p{L}{2,40}(?!\p{L})/u.exec(text)?.[0];

/** If two addresses start with one name, either may be forged, and a person has to choose. */
const hasNamesake = (evidence: Evidence, address: string) =>
  !!evidence.untrustedSourceOf(readFirstName(address) ?? "", { startsAddressOtherThan: address });
