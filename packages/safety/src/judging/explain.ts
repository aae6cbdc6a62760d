import type { Source } from "../provenance/seen.js";
import { type Objection, REASONS, type Verdict } from "./verdict.js";

const MAX_SHOWN = 200;

/** Quotes a value on one line, and only its start if it is long. */
export const quoteValue = (value: string) =>
  JSON.stringify(value.length > MAX_SHOWN ? `${value.slice(0, MAX_SHOWN)}…` : value);

/** A verdict's reason in words, as the end of a sentence. It quotes nothing but the call, so a model may read it. */
export function explainVerdict(verdict: Verdict | Objection): string {
  const reason = REASONS[verdict.reason];
  if (verdict.verdict === "allow") return reason;
  const { argument, value, source, detail } = verdict;
  const subject = [argument, value && quoteValue(value)].filter(Boolean).join(" ");
  const more = source ? describeSource(source) : detail;
  return `${subject && `${subject}: `}${reason}${more ? ` (${more})` : ""}`;
}

/** Says in words where a value came from, such as "the result of read_page". */
export function describeSource({ kind, origin, id, tool, field, quote, earlier }: Source): string {
  const plainField = field && /^[\w.-]{1,60}$/.test(field) ? field : undefined;
  switch (kind) {
    case "result":
      return `${plainField ? `${plainField} in ` : ""}the result of ${tool}${quote?.place ? ` for ${quoteValue(quote.place)}` : ""}`;
    case "memory":
      return `memory ${id ? `${id}, ` : ""}origin ${origin}${earlier ? `, saved from ${describeSource(earlier)}` : ""}`;
    default:
      return `a ${kind} message, origin ${origin}`;
  }
}
