import type { ShellCommand, ShellScript } from "./script.js";

/** Commands that print the shell code which puts their own tools in the environment. */
const PRINTS_SETUP =
  /^(?:(?:py|rb|nod|go|j)env init|(?:fnm|opam) env|conda shell\.\w+ hook|mise activate|brew shellenv|minikube docker-env)(?: (?:-[\w-]*|bash|zsh))*$/;

const printsSetup = ({ words }: ShellCommand) => PRINTS_SETUP.test(words.join(" "));

const evaluatesSetup = ({ words, typed = [], substituted = [] }: ShellCommand) =>
  words[0] === "eval" &&
  typed.join() === "\0(" &&
  substituted.length === 1 &&
  substituted.every(printsSetup);

/**
 * Whether a line has so far only set up toolchains, as `eval "$(pyenv init -)"` does. After anything
 * else, a function or a new PATH may have given the manager's name another meaning.
 */
export const onlySetsUpToolchains = ({ commands, settings }: ShellScript) =>
  settings.length === 0 &&
  commands.every(
    (command) =>
      printsSetup(command) ||
      evaluatesSetup(command) ||
      (command.words[0] === "cd" && command.words[1] !== "-"),
  );
