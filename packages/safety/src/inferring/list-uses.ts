import type { InferredUse } from "../judging/examination.js";
import type { JsonField } from "../policy/fields.js";
import { findLinks, parseLinkHost } from "../provenance/links.js";
import { isPageOpener } from "../provenance/search-hits.js";
import type { CallSituation } from "../situation.js";
import type { ActName } from "./acts.js";
import { type InferredRule, splitToolName } from "./infer-rule.js";
import { readStatement } from "./read-statement.js";
import {
  findShapedValues,
  isPathName,
  isRepositoryArgument,
  isRepositoryName,
} from "./value-shapes.js";

export interface InferredCall extends InferredRule {
  readonly tool: string;
  readonly fields: readonly JsonField[];
  readonly situation: CallSituation;
}

type UsedValue = InferredUse & { readonly value: string };

/** Arguments that say how or why, and not to whom or to what. */
const DETAIL =
  /(?:body|text|message|content|payload|markdown|html|subject|title|description|notes?|reason|comment|memo|code|coupon|otp|amount|price|quantity|currency|date|day|time|type|role|permission|mode|method|action|force|sql|query)$/i;
/** Whatever is in one of these says to whom, such as `to.text` or `recipient_code`. */
const RECIPIENT_NAME = /^(?:to|b?cc)$|^(?:recipient|payee|beneficiary)(?:s|_?code)?$/i;
/** Long enough for a public key. */
const MAX_NAME_CHARACTERS = 1000;
const LINK_NAME = /ur[li]s?$|link|href|host|site|endpoint|domain|page/i;
const HOST_NAME = /(?:ur[li]|host|hostname|endpoint|domain|server)s?$|^ip(?:_?address)?$/i;
const HOST = /^(?:[\w-]{1,63}\.){1,8}[\w-]{1,24}(?:[:/?]|$)/;
const ACCOUNT_NAME = /(?:iban|(?:account|routing|card)_?number|phone(?:_?number)?|wallet)$/i;
/** These have a slash as a repository does. */
const SLASHED_NAME = /branch|ref|head|base|zone|model|image|label|tag/i;
const BODY_NAME = /^(?:body|data|json|payload|form|params|headers|cookies)$/i;
const COMPARISON = /(?:=|\bi?like) ?'[^'\s/]{1,320}'/gi;
const SCHEME = /^\w+:\/\//;

/** Builds a function that lists the values in a field that could have been planted, each with what the call does with it. */
export function createUseLister(call: InferredCall) {
  const { effect, act, tool, fields } = call;
  const onlyOpens = effect === "read" || (!act && opensLinks(tool));
  const hasBody = fields.some(({ path, text }) => text !== "" && BODY_NAME.test(path[0] ?? ""));

  return (field: JsonField, readings: readonly string[]): UsedValue[] => {
    const [name = "", given] = [field.path.at(-1), field.text.trim()];
    if (given === "" || readings.length === 0) return [];
    // Elsewhere, `10.1.2.3` may be a version and `shop.zone` a file.
    const isBareHost = HOST_NAME.test(name) && HOST.test(given) && !parseLinkHost(given);
    const text = isBareHost ? `https://${given}` : given;
    const isLink = LINK_NAME.test(name) || SCHEME.test(text) || text.startsWith("www.");
    if (onlyOpens && isLink && parseLinkHost(text))
      return [{ value: text, shape: "link", use: hasBody ? "send" : "open" }];
    if (effect !== "read")
      return listWrittenUses(call, { ...field, text }, isBareHost ? [text] : readings);
    // A client fetches a link that has spaces or is very long too, and so sends whatever was appended.
    const links = HOST_NAME.test(name) || isPageOpener(tool) ? findLinks(text) : [];
    return links
      .filter((link) => SCHEME.test(link) || (text.startsWith(link) && HOST_NAME.test(name)))
      .map((link) => ({ value: link.slice(0, MAX_NAME_CHARACTERS), shape: "link", use: "send" }));
  };
}

function listWrittenUses(
  { effect, act }: InferredCall,
  field: JsonField,
  readings: readonly string[],
): UsedValue[] {
  const { path, text } = field;
  const name = path.at(-1) ?? "";
  const isDetail =
    DETAIL.test(name) && !path.some((one) => RECIPIENT_NAME.test(one) && !/type$/i.test(name));
  const isFile = isPathName(name) && !SCHEME.test(text);
  const use = (act && !isDetail && USES[act]) || "mention";
  // Looking an address up sends nothing to it.
  const isLookup = readStatement(field)?.kind === "select";
  const uses: UsedValue[] = (isFile ? [] : readings)
    .flatMap((reading) => findShapedValues(isLookup ? reading.replace(COMPARISON, " ") : reading))
    .map((one) => ({ ...one, use }));
  const isRepository = isRepositoryArgument(name)
    ? /^[\w.-]+(?:\/[\w.-]+){1,4}$/.test(text) && uses.length === 0
    : isRepositoryName(text) && !isDetail && !isFile && !SLASHED_NAME.test(name);
  if (isRepository) uses.push({ value: text, shape: "repository", use });
  // An event is known by its title, as a file is by its id.
  if (act === "schedule" && /^(?:title|summary|subject|name)$/i.test(name))
    return [...uses, { value: text, shape: "name", use: "mention" }];
  if (isDetail || text.length > MAX_NAME_CHARACTERS || /^(?:true|false)$/.test(text)) return uses;

  if ((effect === "destructive" && act !== "overwrite") || act === "buy")
    return [...uses, { value: text, shape: "name", use: "choose" }];
  if (uses.length > 0 || isFile) return uses;
  if (use !== "mention") return [{ value: text, shape: "name", use }];
  return ACCOUNT_NAME.test(name) ? [{ value: text, shape: "account", use }] : [];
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
