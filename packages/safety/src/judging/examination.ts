import type { InferredRule } from "../inferring/infer-rule.js";
import type { ValueShape } from "../inferring/value-shapes.js";
import type { ArgumentRule } from "../policy/definition.js";
import type { JsonField } from "../policy/fields.js";
import type { Rule } from "../policy/policy.js";
import type { CallSituation } from "../situation.js";
import type { Objection } from "./verdict.js";

/** One argument's rule, and the call that it is applied to. */
export interface ArgumentCheck extends ArgumentRule {
  readonly tool: string;
  readonly rule: Rule;
  readonly name: string;
  readonly situation: CallSituation;
}

/** What kind of value an inferred rule has found, and what the call does with it. */
export interface InferredUse {
  /** A `name` is any other value that says who or which, such as an id. */
  readonly shape: ValueShape | "name";
  /**
   * The call may `open` a link, `send` words to someone, `entrust` them with money or access, `choose` what to
   * delete or buy, or only `mention` the value.
   */
  readonly use: "open" | "send" | "entrust" | "choose" | "mention";
}

/** A value whose verdict depends on where it came from. */
export interface ProvenanceClaim
  extends Required<Pick<Objection, "verdict" | "argument" | "value">> {
  readonly rule?: string;
  readonly from: Exclude<ArgumentRule["from"], "end_user" | undefined>;
  /** The value is a link in outgoing text, and not an argument that the policy names. */
  readonly isLink?: boolean;
  /** The value is a link that is only opened, with nothing sent to it. If this is left out, the tool's name tells. */
  readonly isOpened?: boolean;
  /** Set if the value is an id: the nouns for what it identifies, such as "order". */
  readonly idOf?: readonly string[];
  /**
   * The tool is destructive. A lookup lists every item, so appearing in one does not explain why
   * this item was chosen.
   */
  readonly destroys?: boolean;
  readonly inferred?: InferredUse;
  /** The value is a password, so no verdict may repeat it. */
  readonly isSecret?: boolean;
}

/** A redaction mark that a call would write, by the word before it. */
export interface MarkClaim {
  readonly argument: string;
  readonly lead: string;
  /** Set where it may be an example. It is then a copy only if it was read from a file with one of these names. */
  readonly files?: readonly string[];
}

/** What a call would take of a rate or, with an `argument`, of a cap. The checkpoint counts these. */
export interface Quota {
  readonly rule: string;
  readonly argument?: string;
  readonly amounts: readonly number[];
  readonly max: number;
  /** Left out for a cap on one conversation. */
  readonly seconds?: number;
}

/** The objections that the policy raises by itself, and the checks that need the conversation. */
export interface PolicyFindings {
  /** What the tool was taken to do, if its rule was inferred. */
  inferred?: InferredRule;
  readonly objections: Objection[];
  readonly claims: ProvenanceClaim[];
  readonly quotas: Quota[];
  /** Marks that may be written, unless they were copied from a result. */
  readonly marks: MarkClaim[];
  /** For each entry with `requested`, the words of which the user must have used one. */
  readonly requests: {
    readonly rule: string;
    readonly words: readonly string[];
    readonly phrase?: string;
  }[];
  /** The text that would leave, by argument. */
  readonly outgoing: { readonly rule?: string; readonly argument: string; readonly text: string }[];
}

/** What was examined, from which follows how far a yes to the call may reach. */
export interface CallSubject {
  /** The entries that match, and the inferred rule if there is one. */
  readonly rules: Rule[];
  fields: readonly JsonField[];
  readonly situation: CallSituation;
}

/** A call checked against the policy alone. `decide` turns it into a verdict. */
export interface Examination extends PolicyFindings {
  readonly tool: string;
  readonly subject: CallSubject;
  /** The entry that allows the call if nothing objects. Without one, the client decides. */
  readonly rule?: string;
}

/** Whether judging the call needs the conversation at all. */
export const needsEvidence = ({ objections, claims, marks, requests, outgoing }: Examination) =>
  (claims.length + marks.length + requests.length + outgoing.length > 0 ||
    objections.some(({ effect }) => effect)) &&
  !objections.some(({ verdict }) => verdict === "deny");
