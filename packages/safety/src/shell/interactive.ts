import { getProgram, hasWord, listOperands, type Words } from "./script.js";

/*
 * A client can keep a command open and type into it later, and no hook sees what is typed. So a program that would
 * wait for commands has to be judged when it starts.
 */

const SHELL = /^(?:(?:ba|da|z|k|a|fi|c|tc|xon)?sh|nu|pwsh|powershell|cmd)$/;
const INTERPRETER =
  /^(?:[ib]?python[\d.]*|py|pypy3?|node|nodejs|deno|tsx|ts-node|ruby|irb|pry|perl|php|lua(?:jit)?|r|julia|ghci|iex|erl|jshell|tclsh|osascript)$/;
/** These take a database where an interpreter takes a script. */
const CONSOLE =
  /^(?:psql|pgcli|mysql|mycli|mariadb|mongo(?:sh)?|sqlite3|duckdb|(?:redis|valkey)-cli)$/;
const OPENS_SHELL =
  /^(?:(?:poetry|pipenv|hatch|devbox|pixi|adb|django-admin) shell|(?:python[\d.]* )?\S*manage\.py (?:db)?shell|rails (?:c|(?:db)?console)|(?:deno|bun) repl|nix (?:develop|shell)|nix-shell|tmux(?: new(?:-session)?| a(?:ttach)?)?|screen|script(?: \S+)?)$/;

const ONLY_INFORMS = /^(?:--?(?:version|help)|-VV?|-\?)$/i;
/** Options with which an interpreter takes its work from elsewhere than its input. */
const NAMES_WORK =
  /^(?:-[a-zA-Z]*[cemp]|-[hv]$|--(?:eval|print|test|run|check|ini|info|v8-options)|\/c$)/;
const VALUED = "-o +o -O -W -X -r --require --import --rcfile --init-file -ExecutionPolicy".split(
  " ",
);

/** Whether a command that is given no input would wait for commands to be typed into it. */
export function waitsForCommands(words: Words): boolean {
  const program = getProgram(words);
  const rest = words.slice(1);
  if (hasWord(rest, ONLY_INFORMS)) return false;
  const operands = listOperands(words, VALUED).filter((word) => word !== "/dev/stdin");
  const [script] = operands;
  const options = script === undefined ? rest : rest.slice(0, rest.indexOf(script));

  const named = [program, ...operands].join(" ");
  if (OPENS_SHELL.test(named) && !hasWord(rest, /^(?:-[cdv]|-ls|--command|--run)$/)) return true;
  if (CONSOLE.test(program)) return !givesQuery(program, words);
  if (SHELL.test(program))
    return (
      hasWord(rest, /^(?:-noexit|\/k)$/i) ||
      (!hasWord(options, /^-[a-z]*[cn]/) &&
        (script === undefined || hasWord(options, /^-[a-z]*s[a-z]?$/))) ||
      (script === undefined && hasWord(options, /^-no/i))
    );
  if (INTERPRETER.test(program))
    return (
      (/python|^node/.test(program) && hasWord(options, /^(?:-[a-zA-Z]?i|--interactive)$/)) ||
      (hasWord(options, /^-m$/) && /^(?:code|pdb|asyncio|IPython)$/.test(script ?? "")) ||
      (script === undefined && !hasWord(options, program === "php" ? /^-[^a]/ : NAMES_WORK))
    );
  return entersContainer(words);
}

function givesQuery(program: string, words: Words): boolean {
  if (/^(?:sqlite3|duckdb)$/.test(program))
    return listOperands(words, ["-cmd", "-init"]).length > 1;
  if (program.endsWith("-cli"))
    return (
      listOperands(words, ["-h", "-p", "-a", "-n", "-u"]).length > 0 ||
      hasWord(words, /^--(?:scan|stat|bigkeys|latency|rdb)/)
    );
  return hasWord(
    words.slice(1),
    /^(?:-[a-zA-Z]{0,4}[cefl]$|-[ce].|--(?:command|execute|eval|file|list)\b)|\.js$/,
  );
}

/** As in `docker exec -it web sh`. Without `-i` the program inside gets no input, but for Compose, which always gives it. */
function entersContainer(words: Words): boolean {
  if (!/^(?:docker(?:-compose)?|podman|nerdctl|kubectl|oc)$/.test(getProgram(words))) return false;
  const at = words.findIndex((word) => /^(?:exec|run|debug|attach)$/.test(word));
  if (at === -1) return false;
  const rest = words.slice(at + 1, at + 100);
  const takesInput =
    hasWord(words.slice(0, at), /compose$/) || hasWord(rest, /^(?:-t?it?|--interactive|--stdin)$/);
  const inner = rest.findIndex(
    (word, n) =>
      n > 0 && [SHELL, INTERPRETER, CONSOLE].some((kind) => kind.test(getProgram([word]))),
  );
  if (!takesInput || hasWord(rest, /^(?:-d|--detach)$/)) return false;
  return inner === -1
    ? hasWord(rest.slice(-2, -1), /^-(?:t?it?|-rm)$/)
    : waitsForCommands(rest.slice(inner));
}
