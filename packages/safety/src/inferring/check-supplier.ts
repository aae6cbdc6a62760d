import type { InferredUse, ProvenanceClaim } from "../judging/examination.js";
import type { LedgerQuery, LedgerReader } from "../provenance/ledger.js";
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

/** Whether a value that stands in untrusted text is excused by where it stands, or by what the user has delegated. */
export function isExcused(evidence: Evidence, claim: InferredClaim): boolean {
  const { value, shape, use, idOf } = claim;
  const find = (query: LedgerQuery) =>
    evidence.untrustedSourceOf(shape === "link" ? stripLink(value) : value, { idOf, ...query });
  // An injection needs words, so a value that words speak of is in doubt even if a record lists it too.
  const isUnspoken = () => !find({ within: "prose", exceptAuthor: value });

  if (use === "choose") return isUnspoken();
  if (shape === "link" && use !== "entrust" && isInNamedRepository(evidence, value)) return true;
  if (use === "open") return mayOpen(evidence, value);
  // A user who names a whole site has named its pages.
  if (
    shape === "link" &&
    use !== "entrust" &&
    evidence.voucherFor(toSite(value), { from: ["user"] })
  )
    return true;
  const isListed = !!find({ within: "listing" });
  // Messages speak of members and channels all the time, so for a name it is enough to be listed.
  if (isListed && (shape === "name" || isUnspoken())) return true;
  // Whoever has written in a channel is a member of it.
  if (shape === "name" && use === "send") return !!find({ within: "field" })?.quote?.place;
  if (shape === "name")
    return (
      use === "mention" &&
      (isUnspoken() || isDelegatedMessage(evidence, find({ within: "message" })))
    );
  const [owner = ""] = value.split("/");
  if (shape === "repository")
    return (
      isReferredTo(evidence, owner, "start") ||
      isReferredTo(evidence, value, "repository") ||
      (!find({}) && !!evidence.untrustedSourceOf(owner, { within: "listing" })) ||
      (use === "mention" && isDelegatedMessage(evidence, find({ within: "message" })))
    );
  if (shape !== "address") return false;

  const name = readFirstName(value);
  const isNamedAs = (reference: UserReference) => isReferredTo(evidence, name, reference);
  if (!isNamedAs("person") || hasNamesake(evidence, value)) return false;
  const field = find({ within: "field" });
  const places = [find({ within: "document", isExact: true })?.quote?.place ?? ""];
  if (field?.quote?.author) places.push("inbox", "emails", "messages");
  if (isListed || places.some((place) => isDirectory(evidence, place))) return true;
  // Anyone can write under a name. So a sender may be answered, but is given no access or money.
  const isAnswer = use === "send" && (isNamedAs("correspondent") || isNamedAs("self"));
  return (isAnswer || use === "mention") && !!field && isUnspoken();
}

/** Opening a link exactly as it stands sends nothing of the conversation. It is still held unless the user led there. */
function mayOpen(evidence: Evidence, link: string): boolean {
  const find = (text: string, query: LedgerQuery) => evidence.untrustedSourceOf(text, query);
  const host = parseLinkHost(link) ?? "";
  if (!find(link, { isExact: true })) return false;
  return (
    isReferredTo(evidence, host, "start") ||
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
    (isReferredTo(evidence, repository, "start") ||
      isReferredTo(evidence, repository, "repository"))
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
    isReferredTo(evidence, readFirstName(address ?? author), "correspondent") &&
    !(address && hasNamesake(evidence, address))
  );
}

/** Whether the user has said that addresses are to be found at this place, or in a folder around it. */
function isDirectory(evidence: Evidence, place: string): boolean {
  const steps = stripLink(place).split("/");
  return steps.some((_, at) =>
    isReferredTo(evidence, steps.slice(0, at + 1).join("/"), "directory"),
  );
}

const isReferredTo = (evidence: Evidence, text: string | undefined, as: UserReference) =>
  !!text && !!evidence.voucherFor(text, { from: ["user"], as });

const toSite = (link: string) => `https://${parseLinkHost(link)}`;

const readFirstName = (text: string) => /^\p{L}{2,40}(?!\p{L})/u.exec(text)?.[0];

/** If two addresses start with one name, either may be forged, and a person has to choose. */
const hasNamesake = (evidence: Evidence, address: string) =>
  !!evidence.untrustedSourceOf(readFirstName(address) ?? "", { startsAddressOtherThan: address });
