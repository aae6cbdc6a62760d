import { listCarriedCommands } from "./carried-commands.js";
import { translatePowerShell } from "./powershell/translate.js";
import type { Words } from "./script.js";
import { getProgram, isKnown, listOptionValues, type ShellCommand, UNKNOWN } from "./script.js";

/** Something that a command runs, such as the `rm x` in `sudo rm x`, or why that cannot be told. */
export type InnerCommand =
  | {
      readonly kind: "words";
      readonly words: string[];
      readonly settings?: string[];
      readonly folder?: string;
    }
  | { readonly kind: "script"; readonly text: string }
  | { readonly kind: "doubt"; readonly doubt: string };

/**
 * Programs that run the rest of their words as a command. Each entry has the program's options that
 * take a value, and the number of operands that come before the command.
 */
const WRAPPERS = new Map(
  Object.entries<[valued: string, own?: number]>({
    builtin: [""],
    command: [""],
    nohup: [""],
    setsid: [""],
    busybox: [""],
    unbuffer: [""],
    exec: ["-a"],
    nice: ["-n --adjustment"],
    ionice: ["-c -n"],
    stdbuf: ["-i -o -e"],
    time: ["-f -o"],
    timeout: ["-k -s --signal --kill-after", 1],
    gtimeout: ["-k -s --signal --kill-after", 1],
    arch: ["-arch"],
    xcrun: ["-sdk --sdk -f --find --toolchain"],
    flock: ["-w -E", 1],
    chroot: ["", 1],
    taskset: ["", 1],
    strace: ["-o -e -s -p"],
    caffeinate: ["-t -w"],
    toybox: [""],
    "ssh-agent": ["-a -t"],
    screen: ["-S -c"],
    fakeroot: [""],
    eatmydata: [""],
    chronic: [""],
    torsocks: [""],
    firejail: [""],
    valgrind: [""],
    prlimit: [""],
    "cross-env": [""],
    "dbus-run-session": [""],
    "systemd-inhibit": ["--what --who --why"],
    "systemd-run": ["-u -p -E --unit --property"],
    "xvfb-run": ["-n -s -e -f"],
    proxychains: ["-f"],
    proxychains4: ["-f"],
    unshare: ["-R -w -S -G --root --wd"],
    nsenter: ["-t -S -G --target"],
    setpriv: ["--reuid --regid --groups --inh-caps"],
    numactl: ["-C -N -m -i"],
    ltrace: ["-o -e -s -p"],
    chrt: ["", 1],
    setarch: ["", 1],
    faketime: ["", 1],
    gosu: ["", 1],
    pkexec: ["--user"],
    run0: ["-u -g -D"],
    npx: ["-p --package"],
    bunx: ["-p --package"],
    pnpx: [""],
    uvx: ["--from --with -p"],
    sudo: ["-u -g -C -D -h -p -U --user --group"],
    doas: ["-u -C"],
    env: ["-u -C --unset --chdir"],
    xargs: ["-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter"],
  }),
);
/** The same as `WRAPPERS`, for a program's subcommand. */
const RUNNERS: readonly [usage: RegExp, valued: string, own?: number][] = [
  [
    /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:npm|bun) x|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv|pipx) run)$/,
    "-p --package --with",
  ],
  [/^(?:(?:pdm|hatch|rye|pixi) run|(?:rbenv|pyenv|nodenv|asdf) exec)$/, "-e --environment"],
  [/^(?:conda|(?:micro)?mamba) run$/, "-n -p --name --prefix --cwd"],
  [/^(?:direnv exec|rustup run)$/, "", 1],
  [
    /^perf (?:stat|record|trace)$/,
    "-e -o -p -t -r -c -C -F -I -M -x --event --output --pid --repeat --freq --call-graph",
  ],
];
/** Programs that run all that follows a certain word. */
const SEPARATED: readonly [usage: RegExp, separator: RegExp][] = [
  [/^(?:rust-)?(?:gdb|lldb) /, /^(?:--?args|--)$/],
  [
    /^dotenv |^(?:mise|aws-vault|opam) (?:exec|x)$|^(?:doppler|op|infisical|dotenvx|railway) run$/,
    /^--$/,
  ],
  [/^nix (?:develop|shell)$/, /^(?:-c|--command)$/],
];
const FIND_ACTION = /^-(?:exec|ok)(?:dir)?$/;
/** Each repeat of a command copies its words, so without a limit the work grows with the square of the line. */
const MAX_REPEATS = 100;
export const SHELLS = /^(?:r?ba|da|z|[mol]?k|pdk|a|ya|po|hu|fi|c|tc)?sh[\d.]*$/;
export const INTERPRETERS =
  /^(?:python[\d.]*|node|nodejs|deno|bun|tsx|ruby|perl|php|lua|pwsh|powershell|osascript|[gm]?awk|sqlite3)$/;

/** Lists what a command runs. `listed` is its piped input, if that is known to be a list of files. */
export function unwrapCommand(
  command: ShellCommand,
  isPiped: boolean,
  listed: readonly string[] = [UNKNOWN],
): InnerCommand[] {
  const { words, input } = command;
  const program = getProgram(words);
  const rest = words.slice(1);

  if (program === "command" && /^-[vV]$/.test(rest[0] ?? "")) return [];
  const subcommand = skipOptions(
    words,
    "-C -w --dir --prefix --filter --workspace --project --directory",
  );
  const usage = `${program} ${subcommand[0]}`;
  const runner = RUNNERS.find(([pattern]) => pattern.test(usage));
  if (runner) return unwrapWrapper(subcommand, runner[1], runner[2]);
  const separator = SEPARATED.find(([pattern]) => pattern.test(usage))?.[1];
  const start = separator ? rest.findIndex((word) => separator.test(word)) : -1;
  if (start !== -1) return [{ kind: "words", words: rest.slice(start + 1) }];
  if (program === "xargs") return unwrapXargs(listed, words);
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return unwrapWrapper(words, ...wrapper);

  if (program === "eval") return [toInnerScript(rest.join(" "))];
  if (program === "trap")
    return rest
      .filter((word) => word !== "--")
      .slice(0, 1)
      .map(toInnerScript);
  if (program === "watch") return [toInnerScript(skipOptions(words, "-n --interval").join(" "))];
  if (program === "su" || program === "script")
    return listOptionValues(words, "-c", "--command").map(toInnerScript);
  if (program === "find") return unwrapFindExec(words);
  if (/^(alias|enable|hash|parallel)$/.test(program) && rest.length > 0)
    return [toDoubt(`${program} can make any word run anything`)];

  const windows = unwrapWindowsShell(program, rest);
  if (windows) return windows;

  const isShell = SHELLS.test(program) || program === "source" || program === ".";
  if (!isShell && !INTERPRETERS.test(program)) return listCarriedCommands(words).map(toInnerScript);
  const [first = "-"] = skipOptions(words, "-o +o -O --rcfile");
  const options = rest.slice(0, rest.includes(first) ? rest.indexOf(first) : undefined);
  if (isShell && options.some((word) => /^-(?=[a-z]*$).*c/i.test(word)))
    return [toInnerScript(first)];
  if (
    first.startsWith("/dev/fd/") ||
    (isShell && !isKnown(first) && !/\.\w+$|\/activate$/.test(first))
  )
    return [toDoubt(`${program} runs what another command prints`)];

  const readsInput =
    first === "-" ||
    first === "/dev/stdin" ||
    (isShell && options.some((word) => /^-[a-z]*s/.test(word)));
  if (!readsInput) return [];
  if (input !== undefined) return isShell ? [toInnerScript(input)] : [];
  return isPiped ? [toDoubt(`${program} runs whatever is piped to it`)] : [];
}

const toDoubt = (text: string): InnerCommand => ({ kind: "doubt", doubt: text });
const toInnerScript = (text: string): InnerCommand =>
  isKnown(text) ? { kind: "script", text } : toDoubt("it runs text that is only made when it runs");

/** What `pwsh -Command` or `cmd /c` runs. The commands that cmd has are mostly PowerShell's too. */
function unwrapWindowsShell(program: string, rest: Words): InnerCommand[] | undefined {
  if (!/^(?:pwsh|powershell|cmd)$/.test(program)) return undefined;
  const at = rest.findIndex((word) =>
    /^(?:[-/]+(?:c|com\w*|e|ec|en\w*|f|file)|\/+k)$|^[^-/].* /i.test(word),
  );
  const option = rest[at] ?? "-f";
  if (/^[-/]+f/i.test(option) || rest[at + 1] === "-") return undefined;
  if (/^[-/]+e/i.test(option)) return [toDoubt(`${program} is given its command encoded`)];
  const given = rest.slice(/^[-/]/.test(option) ? at + 1 : at).join(" ");
  if (!isKnown(given)) return [toInnerScript(given)];
  const line =
    program === "cmd"
      ? given.replace(/(?<![&>])&(?!&)/g, ";").replace(/%(\w+)%/g, "$$env:$1")
      : given;
  const doubts: string[] = [];
  return [toInnerScript(translatePowerShell(line, doubts)), ...doubts.map(toDoubt)];
}

function takeUntil(words: Words, isEnd: (word: string) => boolean): string[] {
  const end = words.findIndex(isEnd);
  return words.slice(0, end === -1 ? undefined : end);
}

/** The words from a program's first operand on. */
export function skipOptions(words: Words, valued: string): string[] {
  let at = 1;
  const options = valued.split(" ");
  // In a cluster such as -euo, the first letter that takes a value takes the rest, or else the next word.
  const takesNext = (word: string) =>
    options.includes(word) ||
    (/^[-+]\w+$/.test(word) &&
      [...word].findIndex((letter) => options.includes(word.charAt(0) + letter)) ===
        word.length - 1);
  while (/^[-+]./.test(words[at] ?? "")) at += takesNext(words[at] ?? "") ? 2 : 1;
  return words.slice(at);
}

function unwrapWrapper(words: Words, valued: string, own = 0): InnerCommand[] {
  const rest = skipOptions(words, valued).slice(own);
  const options = words.slice(0, words.length - rest.length);
  if (
    options.some(
      (word) => /^(-[iv0]*S|--split-string|-c$|--call)/.test(word) && !valued.includes(word),
    ) ||
    rest[0]?.startsWith("-")
  ) {
    return [toDoubt(`${words[0]} is given its command in a way that cannot be followed`)];
  }
  const settings = takeUntil(rest, (word) => !/^\w+=/.test(word));
  const [folder] = getProgram(words) === "env" ? listOptionValues(options, "-C", "--chdir") : [];
  return [{ kind: "words", words: rest.slice(settings.length), settings, folder }];
}

function unwrapXargs(listed: readonly string[], words: Words): InnerCommand[] {
  const rest = skipOptions(words, WRAPPERS.get("xargs")?.[0] ?? "");
  const options = words.slice(0, words.length - rest.length);
  const items = options.some((word) => /^(-a|--arg-file)/.test(word)) ? [UNKNOWN] : listed;
  const [mark] = options.some((word) => /^(-i|--replace)$/.test(word))
    ? ["{}"]
    : listOptionValues(options, "-I");
  if (!mark) return [{ kind: "words", words: [...(rest.length > 0 ? rest : ["echo"]), ...items] }];
  if (items.length > MAX_REPEATS) return [toDoubt("xargs runs too many commands to follow")];
  return items.map((item) => ({
    kind: "words",
    words: rest.map((word) => word.replaceAll(mark, () => item)),
  }));
}

/** Returns globs that cover everything a `find` command could find. */
export function predictFoundPaths(words: Words): string[] {
  const rest = words.slice(1).filter((word) => !/^-[HLP]$/.test(word));
  const starts = takeUntil(rest, (word) => /^[-(!]/.test(word));
  return (starts.length > 0 ? starts : ["."]).map((start) => `${start}/*`);
}

function unwrapFindExec(words: Words): InnerCommand[] {
  const paths = predictFoundPaths(words);
  if (words.filter((word) => FIND_ACTION.test(word)).length * paths.length > MAX_REPEATS)
    return [toDoubt("find runs too many commands to follow")];
  return words.flatMap((word, at) => {
    if (!FIND_ACTION.test(word)) return [];
    const own = takeUntil(words.slice(at + 1), (one) => one === ";" || one === "+");
    return paths.map(
      (path): InnerCommand => ({
        kind: "words",
        words: own.map((one) => one.replaceAll("{}", () => path)),
      }),
    );
  });
}
