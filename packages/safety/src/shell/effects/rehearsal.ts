import { getProgram, type Words } from "../script.js";

const REHEARSES =
  /^(?:--?(?:help|dry-?run|what-?if)|--(?:preview-only|pretend|generate-cli-skeleton)|--dry-?run=(?:true|client|server))$/i;
/** Options that take no value. After any other, `--help` may be that option's value. */
const SWITCH =
  /^(?:-[a-zA-Z]*[adfqrRuvxXyAD]|--?(?:[\w-]+=.*|no-[\w-]+|force[\w-]*|hard|yes|all|recursive|delete|mirror|prune|tags|volumes|quiet|verbose|auto-approve|provenance|locked|allow-dirty|workspaces?|install|prod))$/s;

/**
 * Whether a command only shows its help, or what it would do. `letter` is the program's short option
 * for a dry run, if it has one.
 */
export function isRehearsal(given: Words, letter?: RegExp): boolean {
  const words = given.slice(0, given.includes("--") ? given.indexOf("--") : undefined);
  if (words.some((word) => /^--no-dr?(?:$|y)|^--dry-?run=(?:false|none|0)/i.test(word)))
    return false;
  const isHelp = (word: string, at: number) =>
    (word === "help" && (at === 1 || (at === given.length - 1 && getProgram(words) === "aws"))) ||
    (word === "--version" && given.length === 2) ||
    (word === "-h" &&
      at === given.length - 1 &&
      !/^(?:shutdown|halt|poweroff|reboot)$/.test(getProgram(words)));
  return words.some((word, at) => {
    const before = words[at - 1] ?? "";
    return (
      at > 0 &&
      (REHEARSES.test(word) || isHelp(word, at) || letter?.test(word)) &&
      (!before.startsWith("-") || SWITCH.test(before))
    );
  });
}
