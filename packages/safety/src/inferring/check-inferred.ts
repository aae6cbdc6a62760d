import { findFormattedCredentials } from "../admitting/credential-shapes.js";
import { classifyField } from "../admitting/secret-names.js";
import { checkForCredentials } from "../judging/check-outgoing.js";
import type { InferredUse, PolicyFindings } from "../judging/examination.js";
import { findOddNames, type JsonField } from "../policy/fields.js";
import { parseLinkHost, stripLink } from "../provenance/links.js";
import { splitIdentifier } from "../provenance/words.js";
import type { CallSituation } from "../situation.js";
import { ACTS, type ActName, splitList } from "./acts.js";
import { type InferredRule, splitToolName } from "./infer-rule.js";
import { listOwnRepositories } from "./own-repositories.js";
import { findShapedValues, isPathName, isRepositoryName } from "./value-shapes.js";

/** What a verdict names as its rule, where no entry decided. */
export const INFERRED = "inferred";

interface InferredCall extends InferredRule {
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

/** Checks a call under its inferred rule: what it does must have been asked for, and its values must not have been planted. */
export function checkInferred(found: PolicyFindings, call: InferredCall): void {
  const { act, tool, fields } = call;
  if (act) {
    const { requests, names, phrase } = ACTS[act];
    const own = splitToolName(tool).filter((word) => splitList(names).includes(word));
    found.requests.push({ rule: INFERRED, words: [...own, ...splitList(requests)], phrase });
  } else if (call.effect === "destructive") {
    const words = [...splitToolName(tool), ...splitList(ACTS.delete.requests)];
    found.requests.push({ rule: INFERRED, words });
  }

  const isOwn = createOwnRepositoryTest(call.situation);
  const claimed = new Set<string>();
  for (const field of joinOwners(fields)) {
    const argument = field.path[0] ?? "";
    for (const { value, ...inferred } of listUses(call, field, readField(found, call, field))) {
      const key = `${argument} ${inferred.use} ${value}`;
      if (claimed.has(key) || (inferred.use !== "choose" && isOwn(value))) continue;
      claimed.add(key);
      const idOf = inferred.shape === "name" ? listNouns(tool, argument) : undefined;
      const claim = { verdict: "ask", rule: INFERRED, from: "not_external" } as const;
      found.claims.push({ argument, value, inferred, idOf, ...claim });
    }
  }
}

/** Checks a field for credentials, and returns its text in each decoding. */
function readField(found: PolicyFindings, { effect }: InferredCall, field: JsonField): string[] {
  const [argument = "", name = ""] = [field.path[0], field.path.at(-1)];
  const kind = classifyField(name, field.path.at(-2));
  const text = [...findOddNames(field), field.text].join(" ");
  // Signing in, or setting a password, is what such an argument is for. The user has to have given it.
  if (kind === "password" && field.text !== "" && findFormattedCredentials(text).length === 0) {
    const claim = { verdict: "ask", rule: INFERRED, from: ["user"], isSecret: true } as const;
    found.claims.push({ argument, value: field.text, ...claim });
    return [];
  }
  if (effect !== "read" || parseLinkHost(field.text))
    found.outgoing.push({ rule: INFERRED, argument, text });
  const lead = `${kind === "cursor" ? "cursor" : name}: `;
  return checkForCredentials(found, INFERRED, argument, lead + text).map((reading) =>
    reading.startsWith(lead) ? reading.slice(lead.length) : reading,
  );
}

/** The values in a field that could have been planted, each with what the call does with it. */
function listUses(
  { effect, act, tool }: InferredCall,
  { path, text: given }: JsonField,
  readings: readonly string[],
): (InferredUse & { value: string })[] {
  const [name = "", text] = [path.at(-1), given.trim()];
  if (text === "" || readings.length === 0) return [];
  const isLink =
    (LINK_NAME.test(name) || /^(?:\w+:\/\/|www\.)/.test(text)) && !!parseLinkHost(text);
  if (isLink && (effect === "read" || (!act && opensLinks(tool))))
    return [{ value: text, shape: "link", use: "open" }];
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

const listNouns = (tool: string, argument: string) =>
  [...splitToolName(tool), ...splitIdentifier(argument)].map((word) => word.replace(/s$/, ""));

/** A repository is often given in two arguments, `owner` and `repo`. Whose it is says where the call goes. */
function joinOwners(fields: readonly JsonField[]): JsonField[] {
  const find = (pattern: RegExp) => fields.find(({ path }) => pattern.test(path.join(".")));
  const [owner, repo] = [find(/^(?:owner|org|namespace)$/i), find(/^repo(?:sitory)?(?:_?name)?$/i)];
  if (!owner || !repo || !isRepositoryName(`${owner.text}/${repo.text}`)) return [...fields];
  const joined = { ...repo, text: `${owner.text}/${repo.text}` };
  return [joined, ...fields.filter((field) => field !== owner && field !== repo)];
}

/** The repository that the user works in is theirs, whichever result named it. Its settings are read only if a value needs them. */
function createOwnRepositoryTest(situation: CallSituation) {
  let own: string[] | undefined;
  return (value: string) => {
    if (!value.includes("/") || /\.\.|%2e|\\/i.test(value)) return false;
    own ??= listOwnRepositories(situation);
    const given = `${stripLink(value)
      .toLowerCase()
      .replace(/\.git$/, "")}/`;
    return own.some(
      (one) => given.startsWith(`${one}/`) || one.replace(/^.*?\//, "") === given.slice(0, -1),
    );
  };
}
