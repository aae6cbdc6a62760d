import type { Catalogue, InputOf, OutputOf } from "@keelson/runtime";
import type { OptionValues } from "commander";
import type { Lines } from "../terminal/layout.js";
import type { CommandNeeds } from "../with-keelson.js";

export type Method = keyof Catalogue;

/** What a running command can use, once the store is open. */
export interface CommandContext<Own extends Method> {
  readonly input: InputOf<Own>;
  readonly options: OptionValues;
  /** The positional arguments, as they were typed. */
  readonly operands: readonly string[];
  readonly signal: AbortSignal;
  invoke<Any extends Method>(method: Any, input: InputOf<Any>): Promise<OutputOf<Any>>;
  show(output: OutputOf<Own>): void;
  /** Prints another operation's output as that operation's own command would. */
  showAs<Any extends Method>(method: Any, output: OutputOf<Any>): void;
}

/** All that the CLI adds to an operation, to make one command of it. */
export interface CommandDeclaration<Own extends Method> {
  /** Its heading in the help, if that is not its table's. */
  readonly group?: string;
  /** Replaces the operation's name, where one operation has several commands. */
  readonly name?: string;
  readonly summary?: string;
  /** The input fields that are positional arguments instead of flags. */
  readonly operands?: readonly (keyof InputOf<Own>)[];
  /** Positional arguments that are not input fields, with their help. */
  readonly ownOperands?: Readonly<Record<string, string>>;
  /** The fields that the command itself decides, and so offers no flag for. */
  readonly fixed?: Partial<InputOf<Own>>;
  /** Flags that are not input fields, with their help. */
  readonly flags?: Readonly<Record<string, string>>;
  /** Overrides what is loaded for the command, which by default is all that its operation may need. */
  needs?(
    input: InputOf<Own>,
    options: OptionValues,
  ): Partial<
    Pick<CommandNeeds, "adjust" | "withTools" | "needsPolicy" | "mayResearch" | "approve">
  >;
  /** Replaces the default, which invokes the operation once and prints the result. */
  execute?(session: CommandContext<Own>): Promise<void>;
  lines(output: OutputOf<Own>, project: string): Lines;
  /** A remark that is printed on stderr, so that stdout can be piped. */
  hint?(output: OutputOf<Own>): string | undefined;
  /** Whether the command should exit with 1, though it ran to its end. */
  failed?(output: OutputOf<Own>): boolean;
  /** Replaces `failed`, for a command with more exit codes than 0 and 1. */
  exitCode?(output: OutputOf<Own>): number;
}

export type Presentation<Own extends Method> = CommandDeclaration<Own> & { readonly group: string };

export type CommandTable<Methods extends Method> = { [Own in Methods]: Presentation<Own>[] };

/** Declares a command or a list of commands for each operation. With an empty list it has none. */
export function defineCommands<Methods extends Method>(
  group: string,
  declared: { [Own in Methods]: CommandDeclaration<Own> | CommandDeclaration<Own>[] },
) {
  const entries = Object.entries<object>(declared).map(([method, commands]) => [
    method,
    [commands].flat().map((command) => ({ group, ...command })),
  ]);
  return Object.fromEntries(entries) as CommandTable<Methods>;
}

/** Help lists them in this order. */
export const GROUPS = {
  start: "Start here",
  connect: "Connect",
  memory: "Remember",
  history: "Ask, search",
  review: "Review memory",
  checkpoint: "Guard calls",
  runs: "Run tasks",
  work: "Automate",
  learning: "Learn",
  people: "Give access",
  store: "Look after it",
};
