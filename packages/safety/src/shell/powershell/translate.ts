import { getProgram, UNKNOWN } from "../script.js";
import {
  type CmdletCall,
  findTranslation,
  ONLY_COMPUTES,
  OTHER_CMDLET,
  SWITCHES,
} from "./cmdlets.js";
import { parsePowerShell, type Statement, type Word } from "./parse.js";

const KEYWORD =
  /^(?:if|elseif|else|for|foreach|while|do|until|switch|try|catch|finally|function|param|return|throw|exit|break|continue)(?:\0|$)/i;
/** A method can do anything, but for those of texts, numbers, dates and lists. */
const METHOD = /(?:\.|::)([\w$\0]*)\0/g;
const HARMLESS_METHOD =
  /^(?:trim\w*|to(?:string|lower|upper)\w*|split|join|substring|contains\w*|(?:starts|ends)with|(?:last)?indexof|pad\w+|round|floor|ceiling|min|max|abs|add\w*|isnullor\w+|match\w*|escape|format|parse|equals|gettype|getenumerator|exists|combine|getfilename\w*)$/i;
const VARIABLES: Readonly<Record<string, string>> = {
  home: '"$HOME"',
  "env:userprofile": '"$HOME"',
  "env:temp": '"$TMPDIR"',
  "env:tmp": '"$TMPDIR"',
  null: "/dev/null",
  pwd: ".",
};
const UNKNOWN_WORD = '"$(:)"';

/** Writes PowerShell as Bash that does the same to files, programs and the network. What has no such form goes in `doubts`. */
export function translatePowerShell(source: string, doubts: string[]): string {
  const writeStatements = (statements: readonly Statement[], isTable = false): string =>
    statements
      .map(({ words, end }, at) => {
        const joiner = at === statements.length - 1 ? "" : end;
        // A hash table's `key = value` is an assignment, of which only the value matters.
        const keyed = isTable ? splitAssignment(words)?.value : undefined;
        return `${writeStatement(keyed ?? words, statements[at - 1]?.end === "|")} ${joiner}`;
      })
      .join(" ");

  function writeWord({ parts, bare }: Word): string {
    for (const [, method = ""] of bare.matchAll(METHOD)) {
      const isTextReplace = /^replace$/i.test(method) && !bare.includes("::");
      if (/^[$[\0]/.test(bare) && !HARMLESS_METHOD.test(method) && !isTextReplace)
        doubts.push(`what the method ${method.replaceAll(UNKNOWN, "…")} does cannot be told`);
    }
    const written = parts.map((part) => {
      if ("nested" in part)
        return `"$( ${writeStatements(part.nested, bare === `@${UNKNOWN}` && part.isBlock) || ":"} )"`;
      if ("variable" in part) return writeVariable(part.variable);
      return quote(part.text.replaceAll("\\", "/"));
    });
    // A property's value, or a list of arguments that is spread, is not known.
    const isComputed = /^\$\w+[.[]|^@\w/.test(bare);
    return (isComputed ? UNKNOWN_WORD : "") + written.join("").replace(/^'~(?=[/'])/, `"$HOME"'`);
  }

  function writeStatement(given: readonly Word[], isPiped: boolean): string {
    const words = given.filter(({ bare }) => bare !== "," && !/>&/.test(bare));
    const isArrow = (word?: Word) => word?.bare.endsWith(">");
    const redirects = words.flatMap((word, at) =>
      isArrow(words[at - 1]) ? `> ${writeWord(word)}` : [],
    );
    const rest = words.filter((word, at) => !isArrow(word) && !isArrow(words[at - 1]));
    return [writeCommand(rest, isPiped), ...redirects].join(" ");
  }

  function writeCommand(words: readonly Word[], isPiped: boolean): string {
    const [first, ...rest] = words;
    if (!first) return ":";
    const assignment = /^[$[]/.test(first.bare) && splitAssignment(words);
    if (assignment) return writeAssignment(assignment);
    // A second statement may follow a block on the same line, and a keyword such as `return` may lead a command.
    if (KEYWORD.test(first.bare) || /^\$\w+ in$/i.test(`${first.bare} ${rest[0]?.bare}`)) {
      const after = KEYWORD.test(first.bare)
        ? rest.slice(/^function$/i.test(first.bare) ? 1 : 0)
        : rest.slice(1);
      const unsettled = KEYWORD.test(first.bare)
        ? `: ${writeWord(first)}`
        : `read ${toName(first.bare.slice(1))}`;
      return `{ ${unsettled}; ${writeCommand(after, false)}; }`;
    }
    const isCalled = first.bare === "&" || first.bare === ".";
    if (!isCalled && /^(?:[$[\0!@-]|\d+(?:$|\.\.))/.test(first.bare)) {
      const isBlock = first.bare === UNKNOWN && /^[^-+*/%]/.test(rest[0]?.bare ?? "");
      return isBlock
        ? `{ : ${writeWord(first)}; ${writeCommand(rest, false)}; }`
        : ["echo", ...words.map(writeWord)].join(" ");
    }
    const [program = first, ...given] = isCalled ? rest : words;
    const name = getProgram([readText(program).replaceAll("\\", "/")]);
    const isCmdlet = !/\.exe$/i.test(readText(program));
    // Windows PowerShell has `curl` and `wget` as names for Invoke-WebRequest.
    const isAlias =
      /^(?:curl|wget)$/.test(name) &&
      given.some(({ bare }) => /^-(?:uri|outfile|infile|body|method)$/i.test(bare));
    const translate = isCmdlet ? findTranslation(isAlias ? "iwr" : name) : undefined;
    if (translate) return translate(readCmdletCall(given, isPiped)).join(" ");
    if (ONLY_COMPUTES.test(name)) {
      // `ForEach-Object Delete` calls that method of each item.
      if (/^(?:%|foreach-object)$/.test(name) && !given.some(({ bare }) => bare === UNKNOWN))
        doubts.push(`what ${name} calls cannot be told`);
      return ["echo", ...given.map(writeWord)].join(" ");
    }
    if (OTHER_CMDLET.test(name)) doubts.push(`what ${readText(program)} does cannot be told`);
    // A terminal on Windows may run Bash after all.
    const wrapper = /^\w+=/.test(program.bare) ? ["env"] : [];
    return [...wrapper, ...[program, ...given].map(writeWord)].join(" ");
  }

  function writeAssignment({ name, value }: Assignment): string {
    const [only] = value;
    const isPlain = only && value.length === 1 && /^[$\0]/.test(only.bare);
    return `${toName(name)}=${isPlain ? writeWord(only) : `"$( ${writeCommand(value, false)} )"`}`;
  }

  function readCmdletCall(words: readonly Word[], isPiped: boolean): CmdletCall {
    const named: [name: string, value?: string][] = [];
    const operands: string[] = [];
    let open: string | undefined;
    for (const word of words) {
      const [, name, colon] = /^--?([a-z]+)(:)?/i.exec(word.bare) ?? [];
      const written = writeWord(word);
      // cmd's own `rd /s` comes here too.
      if (/^(?:\/s|-rf|-fr)$/i.test(word.bare)) named.push(["recurse"]);
      else if (/^\/[qfy]$/i.test(word.bare)) continue;
      else if (name && colon) {
        const value = written.replace(/^'[^:]*:/, "'");
        if (!/\$false$/i.test(word.bare)) named.push([name.toLowerCase(), value]);
      } else if (name) {
        const short = name.toLowerCase();
        open =
          SWITCHES.some((one) => one.startsWith(short)) && !/^pa?$/.test(short) ? undefined : short;
        named.push([short]);
      } else if (open) {
        named.push([open, written]);
        open = undefined;
      } else operands.push(written);
    }
    return {
      operands,
      piped: isPiped ? [UNKNOWN_WORD] : [],
      has: (wanted) => named.some(([name]) => wanted.startsWith(name)),
      get: (...wanted) =>
        named.flatMap(([name, value]) =>
          value && wanted.some((one) => one.startsWith(name)) ? value : [],
        ),
    };
  }

  try {
    return writeStatements(parsePowerShell(source));
  } catch (error) {
    if (!(error instanceof SyntaxError)) throw error;
    doubts.push(`it is not valid PowerShell (${error.message})`);
    return "";
  }
}

interface Assignment {
  readonly name: string;
  readonly value: readonly Word[];
}

/** Splits `$name = value`, however it is spaced. `+=` and its like give a value that is not known. */
function splitAssignment([first, second, ...rest]: readonly Word[]): Assignment | undefined {
  const joined = `${first?.bare} ${second?.bare ?? ""}`;
  const [, name = "", operator] =
    /^(?:\[[\w.[\]]+\])?\$?([\w:]+)[\w.[\]\0]* ?([-+*/]?=)/.exec(joined) ?? [];
  if (!first || !operator) return undefined;
  const [holder, later] = first.bare.includes("=")
    ? [first, second ? [second, ...rest] : []]
    : [second ?? first, rest];
  const at = holder.parts.findIndex((part) => "text" in part && part.text.includes("="));
  const [split, ...parts] = holder.parts.slice(at);
  const text = split && "text" in split ? split.text.slice(split.text.indexOf("=") + 1) : "";
  const bare = holder.bare.slice(holder.bare.indexOf("=") + 1);
  const value = [...(bare ? [{ parts: [{ text }, ...parts], bare }] : []), ...later];
  const unknown = { parts: [{ nested: [{ words: value, end: ";" }] }], bare: UNKNOWN };
  return { name, value: operator === "=" ? value : [unknown] };
}

const quote = (text: string) => `'${text.replaceAll("'", `'\\''`)}'`;

/** PowerShell ignores the case of a name. Bash's own variables are in capitals, so only the environment's get those. */
const toName = (name: string) =>
  (/^env:/i.test(name)
    ? name.slice(4).toUpperCase()
    : `v${name.toLowerCase().replace(/^\w+:/, "")}`
  ).replace(/\W/g, "_");

const writeVariable = (name: string) =>
  Object.hasOwn(VARIABLES, name.toLowerCase())
    ? VARIABLES[name.toLowerCase()]
    : `"\${${toName(name)}}"`;

const readText = ({ parts }: Word) =>
  parts.map((part) => ("text" in part ? part.text : UNKNOWN)).join("");
