import type { Effect } from "../policy/definition.js";
import type { JsonField } from "../policy/fields.js";
import { splitIdentifier } from "../provenance/words.js";
import { ACTS, type ActName } from "./acts.js";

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
  "get list read search find query show view describe lookup count stat grep glob fetch browse retrieve inspect check calculate think";
const CHANGES =
  "create add new write edit update set put patch append insert replace move copy rename save change modify reset make mark submit apply";
const RUNS = "run exec execute eval evaluate shell bash terminal command cmd script repl";
/** These are verbs wherever they stand. Other acts' names, such as "post" or "refund", may be what is read. */
const SURE_ACTS = "send buy pay grant notify publish reserve withdraw";
/** Taking one of these away loses nothing. */
const TRIFLES = "cart basket label labels tag tags reaction filter selection cache highlight";

/** Works out what a tool does from its name, its schema and, if a call is at hand, its arguments. */
export function inferRule(
  name: string,
  fields: readonly JsonField[] = [],
  { inputSchema, annotations }: ToolHints = {},
): InferredRule {
  const names = [...Object.keys(inputSchema?.properties ?? {}), ...fields.flatMap(listNames)];
  const rules = [
    ...fields.flatMap((field) => inferFromValue(name, field) ?? []),
    inferFromName(name, names),
  ];
  const rule = rules.find(({ act }) => act) ?? rules.find(({ effect }) => effect !== "read");
  if (annotations?.destructiveHint === true && !rule?.act && rule?.effect !== "exec")
    return { effect: "destructive", basis: "its server calls it destructive" };
  if (annotations?.readOnlyHint === false && !rule)
    return { effect: "write", basis: "its server says that it does more than read" };
  return rule ?? (rules.at(-1) as InferredRule);
}

const listNames = ({ path }: JsonField) => path.slice(-1);

/** The words of a tool's own name, without its server's. */
export const splitToolName = (name: string) =>
  splitIdentifier(name.replace(/^mcp__.*?__(?=.)/, "").slice(0, 200));

function inferFromName(name: string, argumentNames: readonly string[]): InferredRule {
  const words = splitToolName(name);
  const quote = (word: string | undefined) => `its name has "${word}"`;
  const isVerb = isListed([READS, CHANGES, RUNS, SURE_ACTS, ACTS.delete.names].join(" "));
  // The first verb says what the tool does, so `list_deleted` reads. `read_and_delete` has two.
  const verbs = words.filter(
    (word, at) =>
      at === words.findIndex(isVerb) || (/^(and|or|then)$/.test(words[at - 1] ?? "") && word),
  );
  const isOut = words.join(" ").includes("check out");
  if (verbs.length > 0 && verbs.every(isListed(READS)) && !isOut)
    return inferFromArguments(argumentNames) ?? { effect: "read", basis: quote(verbs[0]) };

  const found = findAct(isOut ? ["checkout", ...words] : words);
  if (found) return { effect: ACTS[found.act].effect, act: found.act, basis: quote(found.word) };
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
  const special: Partial<Record<ActName, string | false>> = {
    delete: isTrifle ? false : undefined,
    access: has("add create put import") && has("ssh deploy gpg api user") && has("key keys user"),
    buy: has("git branch") ? false : has("place create submit make") && has("order"),
    // Filing or labelling a message sends nothing.
    send: has("draft mark move archive save download") || isTrifle ? false : undefined,
  };
  for (const act of Object.keys(ACTS) as ActName[]) {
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

const SQL_DELETION =
  /(?:^|[;)]|\*\/|\n)\s{0,20}(drop\s+\w+\s|truncate\s|delete\s+from\s|alter\s+table\s+\S+\s+drop\s)/i;
const SQL_CHANGE = /(?:^|;)\s{0,20}(insert\s+into|update\s+\S+\s+set|alter\s+\w+|create\s+\w+)\s/i;

/** One tool may do many things, and leave the choice to an argument such as `method` or `sql`. */
function inferFromValue(tool: string, { path, text }: JsonField): InferredRule | undefined {
  const [name = ""] = path.slice(-1);
  const explain = (word: string) => `its ${name} is ${word.trim().toLowerCase()}`;
  if (
    /^(?:sql|statements?|quer(?:y|ies))$/i.test(name) &&
    !splitToolName(tool).includes("search")
  ) {
    const [, deletion] = SQL_DELETION.exec(text) ?? [];
    if (deletion) return { effect: "destructive", act: "delete", basis: explain(deletion) };
    const [, change] = SQL_CHANGE.exec(text) ?? [];
    return change ? { effect: "write", basis: explain(change) } : undefined;
  }
  if (!/^(?:http_?)?(?:method|action|operation|op|verb)$/i.test(name)) return undefined;
  if (!/^[\w-]{2,40}$/.test(text)) return undefined;
  const rule = /^(?:post|head)$/i.test(text)
    ? ({ effect: /post/i.test(text) ? "write" : "read" } as const)
    : inferFromName(text, []);
  return { ...rule, basis: explain(text) };
}
