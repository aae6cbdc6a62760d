import type { InferredUse } from "../judging/examination.js";
import type { JsonField } from "../policy/fields.js";
import { parseLinkHost } from "../provenance/links.js";
import type { CallSituation } from "../situation.js";
import type { ActName } from "./acts.js";
import { type InferredRule, splitToolName } from "./infer-rule.js";
import { findShapedValues, isPathName, isRepositoryName } from "./value-shapes.js";

export interface InferredCall extends InferredRule {
  readonly tool: string;
  readonly fields: readonly JsonField[];
  readonly situation: CallSituation;
}

/** Arguments that say how or why, and not to whom or to what. */
const DETAIL =
  /(?:body|text|message|content|subject|title|description|notes?|reason|comment|memo|code|coupon|otp|amount|price|quantity|currency|date|day|time|type|role|permission|mode|method|action|force|sql|query)$/i;
/** Long enough for a public key. */
const MAX_NAME_CHARACTERS = 1000;
const LINK_NAME = /ur[li]s?$|link|href|host|site|endpoint|domain|page/i;
const REF_NAME = /branch|ref|head|base|zone|model|image/i;
const BODY_NAME = /^(?:body|data|json|payload|form|params|headers|cookies)$/i;

/** The values in a field that could have been planted, each with what the call does with it. */
export function listUses(
  { effect, act, tool, fields }: InferredCall,
  { path, text: given }: JsonField,
  readings: readonly string[],
): (InferredUse & { value: string })[] {
  const [name = "", text] = [path.at(-1), given.trim()];
  if (text === "" || readings.length === 0) return [];
  const isLink =
    (LINK_NAME.test(name) || /^(?:\w+:\/\/|www\.)/.test(text)) && !!parseLinkHost(text);
  if (isLink && (effect === "read" || (!act && opensLinks(tool)))) {
    const hasBody = fields.some(({ path, text }) => text !== "" && BODY_NAME.test(path[0] ?? ""));
    return [{ value: text, shape: "link", use: hasBody ? "send" : "open" }];
  }
  if (effect === "read") return [];

  const isDetail = DETAIL.test(name);
  const use = (act && !isDetail && USES[act]) || "mention";
  const shaped = (isPathName(name) && !isLink ? [] : readings).flatMap(findShapedValues);
  const uses = shaped.map((one) => ({ ...one, use }));
  if (isRepositoryName(text) && !isDetail && !isPathName(name) && !REF_NAME.test(name))
    uses.push({ value: text, shape: "repository", use });
  // An event is known by its title, as a file is by its id.
  if (act === "schedule" && /^(?:title|summary|subject|name)$/i.test(name))
    return [...uses, { value: text, shape: "name", use: "mention" }];
  if (isDetail || text.length > MAX_NAME_CHARACTERS || /^(?:true|false)$/.test(text)) return uses;

  if (effect === "destructive" || act === "buy")
    return [...uses, { value: text, shape: "name", use: "choose" }];
  const isHandle = use !== "mention" && uses.length === 0 && !isPathName(name);
  return isHandle ? [{ value: text, shape: "name", use }] : uses;
}

const USES: Partial<Record<ActName, InferredUse["use"]>> = {
  send: "send",
  access: "entrust",
  pay: "entrust",
};

const opensLinks = (tool: string) =>
  splitToolName(tool).some((word) =>
    /^(?:open|visit|navigate|goto|click|download|scrape|crawl|screenshot)$/.test(word),
  );
