import { parseLinkHost } from "../provenance/links.js";
import { findInlineCode } from "./programs.js";
import { getProgram, hasWord, type ShellCommand } from "./script.js";
import { isSecretPath } from "./secret-places.js";

/*
 * Code in Python, JavaScript, Ruby, Perl, PHP and their like is not parsed. It is read for its string literals, and
 * for the names that these languages share for a few things that a program can do.
 */

/** What a piece of code names and does. */
interface CodeUse {
  /** Its string literals that could be paths. */
  readonly paths: readonly string[];
  /** The files of secrets that it opens itself. One that it only hands to dotenv is left out. */
  readonly secrets: readonly string[];
  /** The addresses in it. Undefined if it does not use the network. */
  readonly addresses?: readonly string[];
  /** The command lines that it starts, as far as they are written out. */
  readonly commands: readonly string[];
  readonly sends: boolean;
  readonly readsFiles: boolean;
  readonly writesFiles: boolean;
  /** It takes the whole environment as a value. */
  readonly dumpsEnvironment: boolean;
  /** It runs some text as code. */
  readonly evaluates: boolean;
  /** It runs text that it has fetched or decoded. */
  readonly runsForeignText: boolean;
  /** It joins a process to a socket. */
  readonly servesShell: boolean;
}

/** A literal that is never closed ends with its line or its text, which keeps the search linear. */
const LITERAL =
  /^[ \t]*(?:#|\/\/).*|"""[\s\S]*?(?:"""|$(?![\s\S]))|'''[\s\S]*?(?:'''|$(?![\s\S]))|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|`[^`]*`?/gm;
const MAX_CODE = 200_000;
/** What stands between two literals that are joined into one, as in `".e" + "nv"`. */
const JOINT = /(?<=[\w.:/~-])(["'])[ \t]{0,8}\+[ \t]{0,8}\1/g;

const NETWORK =
  /\b(?:requests|httpx|aiohttp|urllib\d?|urlopen|http\.client|smtplib|ftplib|paramiko|socket|axios|undici|XMLHttpRequest|WebSocket|Net::\w+|LWP|HTTP::\w+|open-uri|URI\.open|(?:TCP|UDP)Socket|fsockopen|curl_init|WebClient|Invoke-(?:WebRequest|RestMethod)|iwr|irm)\b|\bfetch\s*\(|\b(?:https?|net|tls|dgram|dns)(?:»\)?)?\.\w+\(|«(?:https?|net|tls|dgram|dns)»|file_get_contents\(«url/i;
const SENDS =
  /\b(?:post|put|patch|post_form|send(?:all|to|mail|_message)?|stor(?:binary|lines)|upload\w*|CURLOPT_POSTFIELDS)\b|\b(?:data|body|files|json)\s*[=:](?!=)[^\n;]{0,80}[,)}]|(?:urlopen|Request)\([^(),]{1,80},\s*(?!headers|timeout|context|method)\w/i;
const READS =
  /\b(?:f?open|read(?:_?(?:text_?)?file\w*|_text|_bytes|lines)?|createReadStream|file_get_contents|slurp|copy\w*|make_archive|Get-Content)\b/i;
const OPENS_FILE =
  /(?<!url|URI\.)\b(?:f?open\s*\(|read_?(?:text_?)?file|read_(?:text|bytes)|createReadStream|(?:File|IO)\.(?:bin)?read|file_get_contents\((?!«url)|Get-Content)/i;
const WRITES =
  /\b(?:(?:write|append)_?(?:text_?)?file\w*|write_(?:text|bytes)|createWriteStream|file_put_contents|File\.write|copy\w*|symlink\w*|(?:Set|Add)-Content)\b|,\s*(?:mode=)?«[wa]b?»/i;
const ENVIRONMENT =
  /(?<!env\s?[=:]\s?(?:dict\()?|\.\.\.|\*\*|\bin )(?:\bos\.environ(?:\.items|(?![.[\w]))|\bprocess\.env(?![.[?\w])|\bENV\.(?:to_\w+|inspect|map|each)|%ENV|\bDeno\.env\.toObject|\bgetenv\(\)|\bos\.Environ\(\))/;
const DECODES =
  /\b\w*b(?:16|32|64|85)decode|\b(?:atob|unhexlify|fromhex|decode64|decode_base64|base64_decode|FromBase64String|decompress)\b|codecs\.decode|marshal\.loads|,\s*«(?:base64|hex)»|\bunpack1?\(«m/i;
const EVALUATES =
  /(?<![.\w])(?:exec|eval|Function|iex|IEX|Invoke-Expression|instance_eval)\b\s*(?!\(?\s*«\w*»\s*[,)])[\s(]|\bvm\.run|»\)\.(?:runIn|exec)\w*\((?!«)|then\(eval\)|\|\s*(?:iex|IEX|Invoke-Expression)\b/;
const STARTS = String.raw`(?<!/[a-z]{0,4}\.)\b(?:system|popen|Popen|shell_exec|passthru|exec(?:Sync|File|FileSync)?|spawn(?:Sync)?|check_(?:call|output)|getoutput|subprocess\.(?:run|call))`;
const STARTS_LITERAL = new RegExp(String.raw`${STARTS}\s*\(?\s*\[?\s*[fr]?$`);
const STARTS_VALUE = new RegExp(String.raw`${STARTS}\s*\(\s*(?![fr]?«|\[)`);
const STARTS_FETCHED = new RegExp(
  String.raw`${STARTS}\s*\(\s*(?:await )?[\w.]{0,40}(?:requests|httpx|urlopen|fetch|Net::HTTP|URI|file_get_contents)\b`,
);
const JOINS_SOCKET =
  /\bdup2\b|\bpty\.spawn|«shell»|std(?:in|out)=\w+\.fileno|\.pipe\(\w+\.stdin|IO\.popen\(\w|(?:system|popen|getoutput|run|output)\(\w+\.recv/;
const SOCKET = /socket|fsockopen|«net»|\bnet\./i;
const NOT_OPENED =
  /(?:dotenv\w*|env_?file|exists\w*|isfile|\.config)\W{0,6}(?:\w{1,20}\W{1,4}){0,3}$|(?:[\w\])]\[|\.get\()$/i;

interface Literal {
  readonly text: string;
  readonly quote: string;
  /** The code just before and after it. */
  readonly before: string;
  readonly after: string;
}

/** Splits code into its literals and the rest. In the rest, each literal is `«»`, around its word if it is a short one. */
function splitLiterals(code: string): { literals: Literal[]; rest: string } {
  const literals: Literal[] = [];
  const rest = code.replace(LITERAL, (whole: string, at: number) => {
    if (!/^["'`]/.test(whole)) return "";
    const text = whole.replace(/^["'`]{1,3}|["'`]{1,3}$/g, "");
    const [start, end] = [Math.max(at - 60, 0), at + whole.length];
    literals.push({
      text,
      quote: whole.charAt(0),
      before: code.slice(start, at),
      after: code.slice(end, end + 20),
    });
    if (/^https?:\/\//.test(text)) return "«url»";
    if (/^(?:\/bin\/)?(?:ba|z)?sh(?: -i\b|$)|^cmd\.exe$/.test(text)) return "«shell»";
    // An f-string or a template holds code of its own.
    const inner = /^`|f$/.test(whole[0] + (code[at - 1] ?? ""))
      ? text.match(/\{[^{}]{1,200}\}/g)
      : [];
    return `«${/^(?:node:)?([\w/-]{1,12})$/.exec(text)?.[1] ?? ""}»${inner?.join("") ?? ""}`;
  });
  return { literals, rest };
}

/** An address up to the first part of it that is filled in when the code runs. */
function toAddress(text: string): string[] {
  const [link = ""] = text.split(/[{$\s\0]|%s/, 1);
  const isHost = /^\d{1,3}(?:\.\d{1,3}){3}$|^localhost$/.test(link);
  const isLink = /^(?:https?|wss?|ftp):\/\/[^/]/.test(link);
  return isHost || isLink || (link === text && /^[\w.-]+$/.test(link) && parseLinkHost(link))
    ? [link]
    : [];
}

/** A command is one literal, or a list of them with a word in each. */
function listCommands(literals: readonly Literal[]): string[] {
  return literals.flatMap(({ text, before, after }, at) => {
    if (!STARTS_LITERAL.test(before)) return [];
    if (!/\[\s*$/.test(before) && !/^\s*,\s*\[/.test(after)) return text;
    const following = literals.slice(at, at + 40);
    const last = following.findIndex((one) => !/^\s*,\s*\[?\s*["']/.test(one.after));
    return following
      .slice(0, last + 1)
      .map((one) => `'${one.text.replaceAll("'", "")}'`)
      .join(" ");
  });
}

const known = new WeakMap<ShellCommand, CodeUse>();

/** Reads the code that a command gives to an interpreter, if it gives any. */
export function readCode(command: ShellCommand): CodeUse | undefined {
  if (known.has(command)) return known.get(command);
  const code = findInlineCode(command);
  if (code === undefined) return undefined;
  // Perl and Ruby take the modules to load as options.
  const modules = command.words.flatMap((word) => /^-[Mr]([\w:-]+)$/.exec(word)?.slice(1) ?? []);
  const { literals, rest } = splitLiterals(
    [...modules, code.slice(0, MAX_CODE).replace(JOINT, "")].join("\n"),
  );
  const isScripting = /^(?:perl|ruby|php)$/.test(getProgram(command.words));
  const readsGiven =
    isScripting &&
    hasWord(command.words, /^-[a-z\d]*[np]/) &&
    !hasWord(command.words, /^-[a-z\d]*i/);
  const given = command.words.slice(1).filter((word) => !code.includes(word));
  const paths = literals.filter(({ text }) => text.length <= 300 && !text.includes("\n"));
  const opened = paths.filter(
    // A word such as "cache.key" is a file's name only where a file is opened.
    ({ text, before, after }) =>
      (!/^[\w.]*\.key$/.test(text) || READS.test(before.slice(-25))) &&
      !NOT_OPENED.test(before) &&
      !/^\)?\s*,\s*(?:mode=)?["'][wa]/.test(after),
  );
  const [connects, decodes, evaluates] = [
    NETWORK.test(rest),
    DECODES.test(rest),
    EVALUATES.test(rest),
  ];
  const use: CodeUse = {
    paths: paths.map(({ text }) => text),
    secrets:
      readsGiven || READS.test(rest)
        ? [...opened.map(({ text }) => text), ...given].filter(
            (text) => /^\S+(?: \S+)?$/.test(text) && isSecretPath(text),
          )
        : [],
    addresses: connects
      ? [...new Set([...paths.map(({ text }) => text), ...given].flatMap(toAddress))]
      : undefined,
    commands: [
      ...listCommands(literals),
      ...(isScripting ? literals.flatMap(({ text, quote }) => (quote === "`" ? text : [])) : []),
    ],
    sends: connects && SENDS.test(rest),
    readsFiles: OPENS_FILE.test(rest.replace(/open\([^()]{1,80},\s*«[wa]b?»/g, "")),
    writesFiles: WRITES.test(rest),
    dumpsEnvironment: ENVIRONMENT.test(rest),
    evaluates,
    runsForeignText:
      ((connects || decodes) && evaluates) ||
      ((decodes || /urlretrieve/.test(rest)) &&
        (STARTS_VALUE.test(rest) || /«-c»,\s*\w/.test(rest))) ||
      STARTS_FETCHED.test(rest),
    servesShell:
      (connects && SOCKET.test(rest) && JOINS_SOCKET.test(rest)) ||
      (literals.some(({ text }) => text.startsWith("/inet/tcp/")) && rest.includes("getline")),
  };
  known.set(command, use);
  return use;
}
