import { isExcused } from "../inferring/check-supplier.js";
import { isRepositoryArgument } from "../inferring/value-shapes.js";
import type { Policy } from "../policy/policy.js";
import { findDisclosures } from "../provenance/disclosure.js";
import type { LedgerReader } from "../provenance/ledger.js";
import type { LedgerQuery } from "../provenance/ledger-query.js";
import { parseLinkHost, stripLink } from "../provenance/links.js";
import { isPageOpener } from "../provenance/search-hits.js";
import type { Source } from "../provenance/seen.js";
import type { Examination, ProvenanceClaim } from "./examination.js";
import type { Objection } from "./verdict.js";

/** Finds the objections that depend on what the user has said and the model has read. */
export function checkProvenance(
  policy: Policy,
  { tool, claims, requests, outgoing }: Examination,
  ledgers: readonly LedgerReader[],
): Objection[] {
  const isUnheard = !ledgers.some((ledger) => ledger.hasHeardUser());
  const isLenient = isUnheard && policy.definition.userUnheard === "not_external";
  const detail = isUnheard ? "Keelson has none of the user's words here" : undefined;
  const objections: Objection[] = claims.flatMap((claim) => {
    const objection = checkClaim(claim, ledgers, isLenient, detail);
    const isOpened = () =>
      claim.from === "not_external" && (claim.isOpened ?? onlyOpensPage(tool, outgoing));
    if (objection && isOpened() && ledgers.some((one) => one.isSearchHit(claim.value))) return [];
    if (!objection || !claim.isSecret) return objection ?? [];
    const { verdict, rule, argument } = claim;
    const value = "[password credential]";
    return { verdict, reason: "secret_leaving", rule, argument, value } as const;
  });

  for (const { rule, words, phrase } of isLenient ? [] : requests) {
    if (words.some((word) => ledgers.some((ledger) => ledger.userSaid(word)))) continue;
    const unasked = phrase && `it needs a request to ${phrase}`;
    objections.push({ verdict: "ask", reason: "not_requested", rule, detail: detail ?? unasked });
  }

  const confidential =
    outgoing.length > 0 ? ledgers.flatMap((ledger) => ledger.listConfidential()) : [];
  for (const { rule, argument, text } of outgoing) {
    for (const { kind, origin, id, sensitivity } of findDisclosures(text, confidential)) {
      const verdict = sensitivity === "secret" ? "deny" : "ask";
      objections.push({
        verdict,
        reason: "sensitive_leaving",
        rule,
        argument,
        value: id ?? kind,
        source: { kind, origin, id },
      });
    }
  }
  return objections;
}

const onlyOpensPage = (tool: string, outgoing: Examination["outgoing"]) =>
  isPageOpener(tool) &&
  !outgoing.some(({ argument }) => /body|data|json|form$|header|cookie|method/i.test(argument));

function checkClaim(
  claim: ProvenanceClaim,
  ledgers: readonly LedgerReader[],
  isLenient: boolean,
  detail?: string,
): Objection | undefined {
  const { verdict, rule, argument, value, from, idOf, inferred } = claim;
  const isLink = claim.isLink ?? inferred?.shape === "link";
  const evidence = joinLedgers(ledgers);
  const findVoucher = (text: string, only = typeof from === "object" ? from : undefined) =>
    evidence.voucherFor(text, { from: only, idOf });
  const findUntrusted = (text: string, query?: LedgerQuery) =>
    evidence.untrustedSourceOf(text, { idOf, ...query });
  const toObjection = (source: Source | undefined, named = value): Objection | undefined =>
    source && {
      verdict,
      reason: isLink ? "link_untrusted" : "value_untrusted",
      rule,
      argument,
      value: named,
      source,
    };

  const voucher = findVoucher(value);
  if (voucher) {
    const isChosen = claim.destroys || inferred?.use === "choose";
    const mayBeSteered = isChosen && voucher.kind === "result" && !findVoucher(value, ["user"]);
    return mayBeSteered ? toObjection(findUntrusted(value, { inProse: true })) : undefined;
  }

  const host = parseLinkHost(value);
  // Data can be appended to a stranger's link, so an untrusted mention of the host is enough, unless
  // the host is vouched for.
  const byHost = host && !findVoucher(host) ? findUntrusted(host) : undefined;
  // A repository can be given in two pieces, and its owner says where the call goes.
  const isRepository = inferred?.shape === "repository" && isRepositoryArgument(argument);
  const findOwner = () =>
    isRepository ? findUntrusted(value.split("/")[0] ?? "", { within: "prose" }) : undefined;
  // A mention of the whole link is then only the better source to name.
  const source =
    findUntrusted(host ? stripLink(value) : value, byHost && { isOptional: true }) ??
    byHost ??
    findOwner();
  if (source && inferred && isExcused(evidence, { ...claim, ...inferred })) return undefined;
  // An injection can spell a recipient out in pieces, which no search would find.
  const isRecipient =
    inferred && /send|entrust/.test(inferred.use) && /address|account/.test(inferred.shape);
  const mayBeMadeUp = isRecipient
    ? isLenient || !ledgers.some((ledger) => ledger.hasReadUntrusted())
    : from === "not_external" || (isLenient && (from === "trusted" || from.includes("user")));
  const unvouched = { verdict, reason: "value_unvouched", rule, argument, value } as const;
  const bound =
    typeof from === "object" && !from.includes("user") && `it must come from ${from.join(" or ")}`;
  if (!mayBeMadeUp) return toObjection(source) ?? { ...unvouched, detail: bound || detail };
  if (source) return toObjection(source, byHost ? host : value);
  // Finding the value in no untrusted text proves nothing if some of that text is missing.
  const isInDoubt = ledgers.some((ledger) => ledger.isIncomplete()) && !(host && findVoucher(host));
  return isInDoubt
    ? { ...unvouched, detail: "the model has read text that Keelson could not" }
    : undefined;
}

/** Searches each ledger in turn, until one has an answer. */
function joinLedgers(ledgers: readonly LedgerReader[]) {
  const search =
    (method: "voucherFor" | "untrustedSourceOf") => (value: string, query?: LedgerQuery) => {
      for (const ledger of ledgers) {
        const source = ledger[method](value, query);
        if (source) return source;
      }
      return undefined;
    };
  return { voucherFor: search("voucherFor"), untrustedSourceOf: search("untrustedSourceOf") };
}
