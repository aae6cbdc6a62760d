import { type Command, isKnown, programOf, UNKNOWN, valuesOf } from "./script.js";

/** Something that a command runs, such as the `rm x` in `sudo rm x`, or why that cannot be told. */
export type Inner =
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
const WRAPPERS = new Map<string, [valued: string, own?: number]>(
  Object.entries({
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
    flock: ["-w -E", 1],
    chroot: ["", 1],
    taskset: ["", 1],
    strace: ["-o -e -s -p"],
    caffeinate: ["-t -w"],
    npx: ["-p --package"],
    bunx: ["-p --package"],
    pnpx: [""],
    uvx: ["--from --with -p"],
    sudo: ["-u -g -C -D -h -p -U --user --group"],
    doas: ["-u -C"],
    env: ["-u -C --unset --chdir"],
    xargs: ["-a -d -E -I -L -n -P -s --max-args --max-procs --delimiter"],
  } satisfies Record<string, [string, number?]>),
);
const RUNNERS =
  /^(?:(?:npm|pnpm|yarn|bundle) exec|(?:npm|bun) x|(?:pnpm|yarn) dlx|(?:uv|poetry|pipenv|pipx) run)$/;
const SHELLS = /^(?:ba|da|z|k|a|fi|c|tc)?sh$/;
export const INTERPRETERS =
  /^(?:python[\d.]*|node|nodejs|deno|bun|tsx|ruby|perl|php|lua|pwsh|powershell|osascript|[gm]?awk|sqlite3)$/;

/**
 * Lists what a command runs. `listed` is its piped input, if that is known to be a list of files.
 */
export function innerOf(
  command: Command,
  isPiped: boolean,
  listed: readonly string[] = [UNKNOWN],
): Inner[] {
  const { words, input } = command;
  const program = programOf(words);
  const rest = words.slice(1);

  if (program === "command" && /^-[vV]$/.test(rest[0] ?? "")) return [];
  const subcommand = after(
    words,
    "-C -w --dir --prefix --filter --workspace --project --directory",
  );
  if (RUNNERS.test(`${program} ${subcommand[0]}`))
    return wrapped(subcommand, "-p --package --with");
  if (program === "xargs") return fedWith(listed, words);
  const wrapper = WRAPPERS.get(program);
  if (wrapper) return wrapped(words, ...wrapper);

  if (program === "eval") return [script(rest.join(" "))];
  if (program === "trap")
    return rest
      .filter((word) => word !== "--")
      .slice(0, 1)
      .map(script);
  if (program === "watch") return [script(after(words, "-n --interval").join(" "))];
  if (program === "su" || program === "script")
    return valuesOf(words, "-c", "--command").map(script);
  if (program === "find") return foundBy(words);
  if (/^(alias|enable|hash|parallel)$/.test(program) && rest.length > 0)
    return [doubt(`${program} can make any word run anything`)];

  const isShell = SHELLS.test(program) || program === "source" || program === ".";
  if (!isShell && !INTERPRETERS.test(program)) return [];
  const [first = "-"] = after(words, "-o +o -O --rcfile");
  const options = rest.slice(0, rest.includes(first) ? rest.indexOf(first) : undefined);
  if (isShell && options.some((word) => /^-[a-z]*c[a-z]*$/i.test(word))) return [script(first)];
  if (
    first.startsWith("/dev/fd/") ||
    (isShell && !isKnown(first) && !/\.\w+$|\/activate$/.test(first))
  )
    return [doubt(`${program} runs what another command prints`)];

  const readsInput =
    first === "-" ||
    first === "/dev/stdin" ||
    (isShell && options.some((word) => /^-[a-z]*s/.test(word)));
  if (!readsInput) return [];
  if (input !== undefined) return isShell ? [script(input)] : [];
  return isPiped ? [doubt(`${program} runs whatever is piped to it`)] : [];
}

const doubt = (text: string): Inner => ({ kind: "doubt", doubt: text });
const script = (text: string): Inner =>
  isKnown(text) ? { kind: "script", text } : doubt("it runs text that is only made when it runs");

/** The words from a program's first operand on. */
function after(words: readonly string[], valued: string): string[] {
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

function wrapped(words: readonly string[], valued: string, own = 0): Inner[] {
  const rest = after(words, valued).slice(own);
  const options = words.slice(0, words.length - rest.length);
  if (
    options.some(
      (word) => /^(-[iv0]*S|--split-string|-c$|--call)/.test(word) && !valued.includes(word),
    ) ||
    rest[0]?.startsWith("-")
  ) {
    return [doubt(`${words[0]} is given its command in a way that cannot be followed`)];
  }
  const settings = rest.slice(
    0,
    rest.concat("").findIndex((word) => !/^\w+=/.test(word)),
  );
  const [folder] = programOf(words) === "env" ? valuesOf(options, "-C", "--chdir") : [];
  return [{ kind: "words", words: rest.slice(settings.length), settings, folder }];
}

function fedWith(listed: readonly string[], words: readonly string[]): Inner[] {
  const rest = after(words, WRAPPERS.get("xargs")?.[0] ?? "");
  const options = words.slice(0, words.length - rest.length);
  const items = options.some((word) => /^(-a|--arg-file)/.test(word)) ? [UNKNOWN] : listed;
  const [mark] = options.some((word) => /^(-i|--replace)$/.test(word))
    ? ["{}"]
    : valuesOf(options, "-I");
  if (!mark) return [{ kind: "words", words: [...(rest.length > 0 ? rest : ["echo"]), ...items] }];
  return items.map((item) => ({
    kind: "words",
    words: rest.map((word) => word.replaceAll(mark, () => item)),
  }));
}

/** Returns globs that cover everything a `find` command could find. */
export function foundPaths(words: readonly string[]): string[] {
  const rest = words.slice(1).filter((word) => !/^-[HLP]$/.test(word));
  const starts = rest.slice(
    0,
    rest.concat("-").findIndex((word) => /^[-(!]/.test(word)),
  );
  return (starts.length > 0 ? starts : ["."]).map((start) => `${start}/*`);
}

function foundBy(words: readonly string[]): Inner[] {
  return words.flatMap((word, at) => {
    if (!/^-(exec|ok)(dir)?$/.test(word)) return [];
    const rest = words.slice(at + 1);
    const own = rest.slice(
      0,
      rest.concat(";").findIndex((one) => one === ";" || one === "+"),
    );
    return foundPaths(words).map(
      (path): Inner => ({
        kind: "words",
        words: own.map((one) => one.replaceAll("{}", () => path)),
      }),
    );
  });
}
