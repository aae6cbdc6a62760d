import type { Policy } from "../policy/policy.js";
import { findDisclosures } from "../provenance/disclosure.js";
import type { LedgerQuery, LedgerReader } from "../provenance/ledger.js";
import { parseLinkHost, stripLink } from "../provenance/links.js";
import type { Source } from "../provenance/seen.js";
import type { PolicyFindings, ProvenanceClaim } from "./examination.js";
import type { Objection } from "./verdict.js";

/** Finds the objections that depend on what the user has said and the model has read. */
export function checkProvenance(
  policy: Policy,
  { claims, requests, outgoing }: PolicyFindings,
  ledgers: readonly LedgerReader[],
): Objection[] {
  const isUnheard = !ledgers.some((ledger) => ledger.hasHeardUser());
  const isLenient = isUnheard && policy.definition.userUnheard === "not_external";
  const detail = isUnheard ? "Keelson has none of the user's words here" : undefined;
  const objections = claims.flatMap((claim) => checkClaim(claim, ledgers, isLenient, detail) ?? []);

  for (const { rule, words } of isLenient ? [] : requests) {
    if (words.some((word) => ledgers.some((ledger) => ledger.userSaid(word)))) continue;
    objections.push({ verdict: "ask", reason: "not_requested", rule, detail });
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

function checkClaim(
  claim: ProvenanceClaim,
  ledgers: readonly LedgerReader[],
  isLenient: boolean,
  detail?: string,
): Objection | undefined {
  const { verdict, rule, argument, value, from, idOf, isLink } = claim;
  const findFirst = (find: (ledger: LedgerReader) => Source | undefined) => {
    for (const ledger of ledgers) {
      const source = find(ledger);
      if (source) return source;
    }
    return undefined;
  };
  const findVoucher = (text: string, only = typeof from === "object" ? from : undefined) =>
    findFirst((ledger) => ledger.voucherFor(text, { from: only, idOf }));
  const findUntrusted = (text: string, query?: LedgerQuery) =>
    findFirst((ledger) => ledger.untrustedSourceOf(text, { idOf, ...query }));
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
    const mayBeSteered =
      claim.destroys && voucher.kind === "result" && !findVoucher(value, ["user"]);
    return mayBeSteered ? toObjection(findUntrusted(value, { inProse: true })) : undefined;
  }

  const host = parseLinkHost(value);
  // Data can be appended to a stranger's link, so an untrusted mention of the host is enough, unless
  // the host is vouched for.
  const byHost = host && !findVoucher(host) ? findUntrusted(host) : undefined;
  // A mention of the whole link is then only the better source to name.
  const source =
    findUntrusted(host ? stripLink(value) : value, byHost && { isOptional: true }) ?? byHost;
  const mayBeMadeUp =
    from === "not_external" || (isLenient && (from === "trusted" || from.includes("user")));
  const unvouched = { verdict, reason: "value_unvouched", rule, argument, value } as const;
  if (!mayBeMadeUp) return toObjection(source) ?? { ...unvouched, detail };
  if (source) return toObjection(source, byHost ? host : value);
  // Finding the value in no untrusted text proves nothing if some of that text is missing.
  const isInDoubt = ledgers.some((ledger) => ledger.isIncomplete()) && !(host && findVoucher(host));
  return isInDoubt
    ? { ...unvouched, detail: "the model has read text that Keelson could not" }
    : undefined;
}
