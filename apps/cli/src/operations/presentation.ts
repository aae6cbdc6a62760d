import type { InputOf, OutputOf } from "@keelson/runtime";
import type { Catalogue } from "@keelson/runtime/internal";
import type { OptionValues } from "commander";
import type { Needs } from "../with-keelson.js";

export type Method = keyof Catalogue;

/** A command under way, with the store open. */
export interface Session<Own extends Method> {
  readonly input: InputOf<Own>;
  readonly options: OptionValues;
  /** As they were typed. */
  readonly operands: readonly string[];
  readonly signal: AbortSignal;
  invoke<Any extends Method>(method: Any, input: InputOf<Any>): Promise<OutputOf<Any>>;
  show(output: OutputOf<Own>): void;
  /** As another operation's own command would. */
  showAs<Any extends Method>(method: Any, output: OutputOf<Any>): void;
}

/** All that the CLI adds to an operation, to make one command of it. */
export interface Presentation<Own extends Method> {
  readonly group: string;
  /** In place of the operation's own, where it gives several commands. */
  readonly name?: string;
  readonly summary?: string;
  /** The fields that are typed without a flag. */
  readonly operands?: readonly (keyof InputOf<Own>)[];
  /** Operands that are no field, with their help. */
  readonly ownOperands?: Readonly<Record<string, string>>;
  /** The fields that the command itself decides, and so offers no flag for. */
  readonly fixed?: Partial<InputOf<Own>>;
  /** Flags of its own, with their help. */
  readonly flags?: Readonly<Record<string, string>>;
  /** It is for a person alone: one at a terminal, or with their key in `KEELSON_KEY`. */
  readonly needsPerson?: boolean;
  /** It acts as the holder of `KEELSON_KEY`, if that is set. */
  readonly heedsKey?: boolean;
  /** What it loads, where that is less than its operation may need. */
  needs?(
    input: InputOf<Own>,
    options: OptionValues,
  ): Partial<Pick<Needs, "adjust" | "withTools" | "needsPolicy" | "mayResearch" | "approve">>;
  /** In place of invoking the operation once and showing the result. */
  drive?(session: Session<Own>): Promise<void>;
  lines(output: OutputOf<Own>, project: string): string[];
  /** Said on stderr, so that the lines can be piped. */
  aside?(output: OutputOf<Own>): string | undefined;
  /** Whether the command should exit with 1, though it ran to its end. */
  failed?(output: OutputOf<Own>): boolean;
  /** In place of that, where there is more to tell. */
  exitCode?(output: OutputOf<Own>): number;
}

/** The commands for some operations. One with none is only for programs. */
export type Commands<Methods extends Method> = {
  readonly [Own in Methods]: readonly Presentation<Own>[];
};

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
