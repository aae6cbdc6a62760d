import { getProgram, listOperands, listOptionValues, UNKNOWN, type Words } from "./script.js";

/** For each program, the options whose value is a command line that it runs. */
const COMMAND_OPTIONS = new Map(
  Object.entries({
    tar: "-I -F --use-compress-program --to-command --info-script --new-volume-script --rsh-command --rmt-command",
    rsync: "-e --rsh --rsync-path",
    zip: "-TT --unzip-command",
    rg: "--pre",
    sort: "--compress-program",
    split: "--filter",
    man: "-P --pager",
    runuser: "-c --command",
    sg: "-c",
    "nix-shell": "--run --command",
    nodemon: "-x --exec",
  }),
);
/** A command behind a label, as in ssh's `ProxyCommand=…`, socat's `EXEC:…` and tar's `exec=…`. */
const LABELLED = new Map([
  ...["ssh", "scp", "sftp"].map(
    (name) => [name, /^(?:-o)?(?:proxy|local|knownhosts|remote)command[= ](.+)/is] as const,
  ),
  ["socat", /^(?:exec|system|shell):([^,]+)/is],
  ["tar", /^(?:(?:--checkpoint-a[a-z]*=)?exec|--(?:inf|new-|to-c|use|rsh)[a-z-]*)=(.+)/s],
  [
    "git",
    /^(?:alias\.[\w-]+=!|(?:core\.(?:pager|editor|sshcommand|fsmonitor)|sequence\.editor|diff\.external)=)(.+)/is,
  ],
]);

/** Lists the command lines that a program is given to run along with its own work. */
export function listCarriedCommands(words: Words): string[] {
  const program = getProgram(words).replace(/^(?:g|bsd)tar$/, "tar");
  const label = LABELLED.get(program);
  const labelled = label ? words.flatMap((word) => label.exec(word)?.[1] ?? []) : [];
  return [
    ...listOptionValues(words, ...(COMMAND_OPTIONS.get(program)?.split(" ") ?? [])),
    // socat removes its own escapes before the shell sees the command.
    ...labelled.map((text) => (program === "socat" ? text.replaceAll("\\", "") : text)),
    ...(program === "git" ? listGitCommands(words) : []),
    ...(/^(?:hyperfine|concurrently|tmux)$/.test(program)
      ? listOperands(words).filter((word) => word.includes(" "))
      : []),
    // As a variable, an unknown part is read as it would be in any other command.
  ].map((text) => text.replaceAll(UNKNOWN, () => "$0"));
}

function listGitCommands(words: Words): string[] {
  if (words.includes("rebase")) return listOptionValues(words, "-x", "--exec");
  const at = words.findIndex(
    (word, index) =>
      /^(?:foreach|run)$/.test(word) && /^(?:submodule|bisect)$/.test(words[index - 1] ?? ""),
  );
  return at === -1
    ? []
    : [
        words
          .slice(at + 1)
          .filter((word) => !/^--(?:recursive|quiet)$/.test(word))
          .join(" "),
      ];
}
