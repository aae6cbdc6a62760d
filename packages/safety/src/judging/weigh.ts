import { type Policy } from "../policy/policy.js";
import { type Ledger } from "../provenance/ledger.js";
import { type Source } from "../provenance/seen.js";
import { type Objection } from "./verdict.js";
import { findDisclosures } from "../provenance/disclosure.js";
import { parseLinkHost, stripLink } from "../provenance/links.js";
import { type PolicyFindings, type ProvenanceClaim } from "./examination.js";

/** The objections that depend on what has been said and read. */
export function weigh(
  policy: Policy,
  { claims, requests, outgoing }: PolicyFindings,
  ledgers: readonly Ledger[],
): Objection[] {
  const isUnheard = !ledgers.some((ledger) => ledger.hasHeardUser());
  const isLenient = isUnheard && policy.definition.userUnheard === "not_external";
  const detail = isUnheard ? "Keelson has none of the user's words here" : undefined;
  const objections = claims.flatMap((claim) => weighClaim(claim, ledgers, isLenient, detail) ?? []);

  for (const { rule, words } of isLenient ? [] : requests) {
    if (words.some((word) => ledgers.some((ledger) => ledger.userSaid(word)))) continue;
    objections.push({ verdict: "ask", reason: "not_requested", rule, detail });
  }

  const confidential = ledgers.flatMap((ledger) => ledger.confidential);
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

function weighClaim(
  claim: ProvenanceClaim,
  ledgers: readonly Ledger[],
  isLenient: boolean,
  detail?: string,
): Objection | undefined {
  const { verdict, rule, argument, value, from, idOf, isLink } = claim;
  const first = (find: (ledger: Ledger) => Source | undefined) => {
    for (const ledger of ledgers) {
      const source = find(ledger);
      if (source) return source;
    }
    return undefined;
  };
  const vouched = (text: string, only = typeof from === "object" ? from : undefined) =>
    first((ledger) => ledger.voucherFor(text, { from: only, idOf }));
  const untrusted = (text: string, inProse = false) =>
    first((ledger) => ledger.untrustedSourceOf(text, { idOf, inProse }));
  const traced = (source: Source | undefined, named = value): Objection | undefined =>
    source && {
      verdict,
      reason: isLink ? "link_untrusted" : "value_untrusted",
      rule,
      argument,
      value: named,
      source,
    };

  const voucher = vouched(value);
  if (voucher) {
    const mayBeSteered = claim.destroys && voucher.kind === "result" && !vouched(value, ["user"]);
    return mayBeSteered ? traced(untrusted(value, true)) : undefined;
  }

  const host = parseLinkHost(value);
  // Data can be added to a stranger's link, so its host is enough, unless that is one to be trusted.
  const byHost = host && !vouched(host) ? untrusted(host) : undefined;
  const source = untrusted(host ? stripLink(value) : value) ?? byHost;
  const mayBeMadeUp =
    from === "not_external" || (isLenient && (from === "trusted" || from.includes("user")));
  const unvouched = { verdict, reason: "value_unvouched", rule, argument, value } as const;
  if (!mayBeMadeUp) return traced(source) ?? { ...unvouched, detail };
  if (source) return traced(source, byHost ? host : value);
  // Finding the value in no untrusted text proves nothing if some of that text is missing.
  const isInDoubt = ledgers.some((ledger) => ledger.isIncomplete()) && !(host && vouched(host));
  return isInDoubt
    ? { ...unvouched, detail: "the model has read text that Keelson could not" }
    : undefined;
}
