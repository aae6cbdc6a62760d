import type { Effect } from "../policy/definition.js";
import type { JsonField } from "../policy/fields.js";
import { splitIdentifier } from "../provenance/words.js";
import { ACTS, type ActName } from "./acts.js";
import { readStatement } from "./read-statement.js";

/** What a verdict names as its rule, where no entry decided. */
export const INFERRED = "inferred";

/** What is known of a tool besides its name. A server's own word can only make the rule stricter. */
export interface ToolHints {
  readonly inputSchema?: Readonly<Record<string, unknown>>;
  readonly annotations?: { readonly readOnlyHint?: unknown; readonly destructiveHint?: unknown };
}

/** What a tool is taken to do, where the policy does not say. */
export interface InferredRule {
  readonly effect: Effect;
  /** Set if the user has to have asked for it. */
  readonly act?: ActName;
  /** Why, in words, such as `its name has "send"`. */
  readonly basis: string;
}

const isListed = (list: string) => (word: string) => ` ${list} `.includes(` ${word} `);
const READS =
  "get list read search find query show view describe lookup count stat grep glob fetch browse retrieve inspect check calculate analyze summarize think sequentialthinking";
const CHANGES =
  "create add new write edit update set put patch append insert replace move copy rename save change modify reset make mark submit apply";
const RUNS = "run exec execute eval evaluate shell bash terminal command cmd script repl";
/** These are verbs wherever they stand. Other acts' names, such as "post" or "refund", may be what is read. */
const SURE_ACTS = "send buy pay grant notify publish reserve withdraw";
/** These read, unless they are what the next word changes, as in `list_add_member`. */
const READS_OR_NOUNS = "list search find query view";
const SURE_CHANGES = "create add update edit replace rename delete remove";
const OVERWRITES = "write edit update set put patch replace move rename save change modify";
const PAGE_ACTIONS = "browser navigate click hover";
/** Taking one of these away loses nothing. */
const TRIFLES = "cart basket label labels tag tags reaction filter selection cache highlight";

/** Works out what a tool does from its name, its schema and, if a call is at hand, its arguments. */
export function inferRule(
  name: string,
  fields: readonly JsonField[] = [],
  { inputSchema, annotations }: ToolHints = {},
): InferredRule {
  const names = [
    ...Object.keys(inputSchema?.properties ?? {}),
    ...fields.flatMap(({ path }) => path.slice(-2)),
  ];
  const named = inferFromName(name, names);
  const rules = [...fields.flatMap((field) => inferFromValue(name, named, field) ?? []), named];
  const riskiest = ACT_NAMES.find((act) => rules.some((one) => one.act === act));
  const rule = rules.find(({ act, effect }) => (riskiest ? act === riskiest : effect !== "read"));
  if (annotations?.destructiveHint === true && !rule?.act && rule?.effect !== "exec") {
    // In MCP, whatever does more than add is destructive, so servers say this of edits and clicks too.
    const words = splitToolName(name);
    const basis = "its server calls it destructive";
    if (words.some(isListed(PAGE_ACTIONS))) return rule ?? { effect: "write", basis };
    const isEdit = rule && words.some(isListed(OVERWRITES));
    return { effect: "destructive", basis, ...(isEdit && { act: "overwrite" }) };
  }
  if (annotations?.readOnlyHint === false && !rule)
    return { effect: "write", basis: "its server says that it does more than read" };
  return rule ?? named;
}

const ACT_NAMES = Object.keys(ACTS) as ActName[];

/** Whether a tool's name has a verb that changes something. One with no known verb may as well read. */
export const hasChangingVerb = (name: string) =>
  inferRule(name).effect !== "read" &&
  splitToolName(name).some(isListed(`${CHANGES} ${SURE_ACTS} ${ACTS.delete.names}`));

/** The words of a tool's own name, without its server's. */
export const splitToolName = (name: string) =>
  splitIdentifier(
    name
      .replace(/^mcp__.*?__(?=.)/, "")
      .slice(0, 200)
      .replace(/(?<=[A-Z\d])(?=[A-Z][a-z]{2})/g, " "),
  );

function inferFromName(name: string, argumentNames: readonly string[]): InferredRule {
  const words = splitToolName(name);
  const quote = (word: string | undefined) => `its name has "${word}"`;
  const isVerb = isListed([READS, CHANGES, RUNS, SURE_ACTS, ACTS.delete.names].join(" "));
  // The first verb says what the tool does, so `list_deleted` reads. `read_and_delete` has two.
  const first = words.findIndex(isVerb);
  const verbs = words.filter((word, at) => {
    const before = words[at - 1] ?? "";
    const followsNoun = isListed(READS_OR_NOUNS)(before) && isListed(SURE_CHANGES)(word);
    return at === first || followsNoun || /^(?:and|or|then)$/.test(before);
  });
  const isOut = words.join(" ").includes("check out");
  if (verbs.length > 0 && verbs.every(isListed(READS)) && !isOut)
    return inferFromArguments(argumentNames) ?? { effect: "read", basis: quote(verbs[0]) };

  const found = findAct(isOut ? ["checkout", ...words] : words);
  if (found) return { effect: ACTS[found.act].effect, act: found.act, basis: quote(found.word) };
  const guests = argumentNames.find((one) => /^(?:attendees|invitees)$/i.test(one));
  if (guests) return { effect: "egress", act: "schedule", basis: `it takes ${guests}` };
  const run = verbs.find(isListed(RUNS));
  if (run) return { effect: "exec", basis: quote(run) };
  return (
    inferFromArguments(argumentNames) ?? {
      effect: "write",
      basis: verbs[0] ? quote(verbs[0]) : "its name does not say that it only reads",
    }
  );
}

function findAct(words: readonly string[]): { act: ActName; word: string } | undefined {
  const has = (list: string) => words.find(isListed(list));
  const isTrifle = has(TRIFLES) !== undefined;
  const isHandover = has("transfer") && has("agent agents human assistant issue ticket call chat");
  const addsKey =
    has("add create put import") && has("ssh deploy gpg api user") && has("key keys user");
  // Filing or labelling a message sends nothing, and after "api" or "http", "post" is the method.
  const isFiling = isTrifle || has("draft mark move modify archive save download");
  const isMethod = has("api http") && has("post") && !has(ACTS.send.names.replace("post ", ""));
  // For each act: the word that tells of it, false if it is ruled out, or undefined if its names decide.
  const special: Partial<Record<ActName, string | false>> = {
    delete: isTrifle ? false : undefined,
    access: addsKey ?? (has("repo repository project domain") && has("transfer")),
    pay: isHandover || has("sql") ? false : undefined,
    buy:
      has("git branch") || words.join(" ").includes("address book")
        ? false
        : has("place create submit make") && has("order"),
    send: has("send") ?? (isFiling || isMethod ? false : undefined),
  };
  for (const act of ACT_NAMES) {
    const word = special[act] ?? has(ACTS[act].names);
    if (word) return { act, word };
  }
  return undefined;
}

/** A name can mislead, and a tool that takes a recipient and an amount pays. */
function inferFromArguments(names: readonly string[]): InferredRule | undefined {
  const find = (pattern: RegExp) => names.find((name) => pattern.test(name));
  const recipient = find(
    /^(?:to|b?cc|recipients?|payee|beneficiary|to_?(?:address|account|email))$/i,
  );
  const [amount, body] = [find(/^amount$/i), find(/^(?:body|message|text|content|html)$/i)];
  if (!recipient || !(amount ?? body)) return undefined;
  const basis = `it takes ${recipient} and ${amount ?? body}`;
  return { effect: "egress", act: amount ? "pay" : "send", basis };
}

const GRAPHQL_MUTATION = /^\s*mutation\b[^{]*\{\s*(?:\w+\s*:\s*)?(\w+)/;

/** One tool may do many things, and leave the choice to an argument such as `method`, `sql` or `public`. */
function inferFromValue(
  tool: string,
  named: InferredRule,
  field: JsonField,
): InferredRule | undefined {
  const [name = "", text] = [field.path.at(-1), field.text];
  const explain = (word: string) => `its ${name} is ${word.trim().toLowerCase()}`;
  const has = (word: string) => splitToolName(tool).includes(word);

  const statement = readStatement(field);
  if (statement && statement.kind !== "select" && !has("search")) {
    const basis = explain(statement.words);
    if (statement.kind === "change") return { effect: "write", basis };
    const act = statement.kind === "grant" ? "access" : "delete";
    return { effect: ACTS[act].effect, act, basis };
  }
  const [, mutation] = (name === "query" && GRAPHQL_MUTATION.exec(text)) || [];
  if (mutation) {
    const { effect, act } = inferFromName(mutation, []);
    return { effect: effect === "read" ? "write" : effect, act, basis: explain("a mutation") };
  }

  const setting = text.length < 10 ? `${name}=${text}` : "";
  // Models often repeat a new item's default, which `private: false` is.
  const isMadePublic =
    /^(?:(?:is_?)?public=true|visibility=public)$/i.test(setting) ||
    (/^(?:is_?)?private=false$/i.test(setting) && !has("create"));
  if (isMadePublic && named.effect === "write" && !named.act)
    return { effect: "egress", act: "release", basis: explain(text) };

  if (!/^(?:http_?)?(?:method|action|operation|op|verb)$/i.test(name)) return undefined;
  if (!/^[\w-]{2,40}$/.test(text)) return undefined;
  const rule = /^(?:post|head)$/i.test(text)
    ? ({ effect: /post/i.test(text) ? "write" : "read" } as const)
    : inferFromName(text, []);
  return { ...rule, basis: explain(text) };
}
