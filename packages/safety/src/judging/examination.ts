import type { ArgumentRule } from "../policy/definition.js";
import type { Objection } from "./verdict.js";

/** A value whose verdict depends on where it came from. */
export interface Claim extends Required<Pick<Objection, "verdict" | "argument" | "value">> {
  readonly rule?: string;
  readonly from: Exclude<ArgumentRule["from"], "end_user" | undefined>;
  /** It is a link in outgoing text, and not an argument that the policy names. */
  readonly isLink?: boolean;
  /** The value is an id, of a thing that goes by these words. */
  readonly idOf?: readonly string[];
  /** A lookup lists everything, so it does not explain why this one is to be destroyed. */
  readonly destroys?: boolean;
}

/** What the policy alone makes of a call, and what is left to ask of the conversation. */
export interface Findings {
  readonly objections: Objection[];
  readonly claims: Claim[];
  /** For each entry that asks for it, the words of which the user must have used one. */
  readonly requests: { readonly rule: string; readonly words: readonly string[] }[];
  /** The text that would leave, by argument. */
  readonly outgoing: { readonly rule?: string; readonly argument: string; readonly text: string }[];
}

export interface Examination extends Findings {
  readonly tool: string;
  /** The entry that allows the call if nothing objects. With none, the tool is left to the client. */
  readonly rule?: string;
}

/** Whether judging the call needs the conversation at all. */
export const needsEvidence = ({ objections, claims, requests, outgoing }: Examination) =>
  claims.length + requests.length + outgoing.length > 0 &&
  !objections.some(({ verdict }) => verdict === "deny");
